# macOS has make 3.81, which starts a simple command without the PATH that is
# exported here. So each tool is named by its path.
TOOLS := $(CURDIR)/.tools/bin
NODE_TOOLS := $(CURDIR)/tests/node_modules/.bin

export CGO_ENABLED := 0
# Every build shares one cache with the release build.
export GOFLAGS += -trimpath
# A shared cache would replay another checkout's findings, with that checkout's paths.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.PHONY: build setup demo check test test-safari lint bench soak fuzz dist docs

build:
	@scripts/setup.sh go
	go build -o bin/ ./cmd/safari ./tests/macsim

setup:
	@scripts/setup.sh go browser tests node linters

demo:
	@scripts/setup.sh go browser
	go build -o bin/ ./cmd/safari
	@go run ./tests/tools/demo bin/safari

# The linters and the tests that need no browser.
check: build lint
	@scripts/test.sh short

# The tests often wait for browsers, so the linters get the time that they leave.
test: setup build
	@nice -n 19 $(MAKE) --no-print-directory lint & linting=$$!; \
		scripts/test.sh all; tested=$$?; wait $$linting && exit $$tested

# On a Mac this is the real Safari. Elsewhere it is the simulated Mac's.
test-safari: build
	@scripts/setup.sh browser node
	@scripts/test.sh safari

# Only whether it compiles matters here, so the optimiser is off.
QUICKLY := '-gcflags=all=-N -l -dwarf=false'
lint:
	@scripts/setup.sh go node linters
	"$(TOOLS)/golangci-lint" run
	@for arch in arm64 amd64; do \
		echo "building and vetting for darwin/$$arch"; export GOOS=darwin GOARCH=$$arch; \
		go build $(QUICKLY) -o /dev/null ./cmd/safari && go vet $(QUICKLY) ./cmd/... ./cgwindow/... ./safari/... || exit; \
	done
	GOOS=darwin GOARCH=arm64 go vet $(QUICKLY) ./tests/...
	"$(NODE_TOOLS)/biome" ci --error-on-warnings
	"$(NODE_TOOLS)/tsc" -p tests/tsconfig.page.json
	"$(NODE_TOOLS)/tsc" -p tests/tsconfig.jxa.json
	"$(TOOLS)/actionlint"
	git diff --check HEAD

bench: build
	@scripts/setup.sh browser peer
	go run ./tests/tools/bench --peer "$(TOOLS)/agent-browser"

fuzz:
	@scripts/fuzz.sh

SEED ?= 1
soak: build
	@scripts/setup.sh browser chromium
	SAFARI_TEST_BIN="$(CURDIR)/bin" go test -count=1 -timeout 60m -v -run '^TestSoak$$' ./tests/tools/soak \
		-commands 10000 -sessions 8 -every 20 -seed $(SEED)
	SAFARI_TEST_BIN="$(CURDIR)/bin" go test -count=1 -timeout 120m -v -run '^TestAnAgentThatDoesTheWrongThing$$' ./tests/e2e/rules \
		-actions 10000 -seed $(SEED)

dist:
	@scripts/setup.sh go
	scripts/dist.sh dist

docs:
	go run ./tests/tools/gendocs
