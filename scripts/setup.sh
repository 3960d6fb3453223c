#!/usr/bin/env bash
# Installs what is missing for the named parts, and says so.
#   go       the Go toolchain (checked; it is not installed for you)
#   browser  WebKitGTK and Xvfb, on Linux
#   chromium Chromium, on Linux
#   tests    Chromium and its driver, a C compiler and two shells, on Linux
#   node     the Node packages of the tests and the linters
#   linters  golangci-lint and actionlint
#   peer     agent-browser and, on Linux, Chromium and GNU time, for the benchmark
set -euo pipefail
cd "$(dirname "$0")/.."

golangci_version=2.12.2
actionlint_version=1.7.12
peer_version=0.41.2

have() { command -v "$1" >/dev/null 2>&1; }
stop() { echo "setup: $*" >&2; exit 1; }

# Each argument is COMMAND:PACKAGE, or a package's name where it has no command.
debian() {
  [ "$(uname)" = Linux ] || return 0
  local missing=() wanted sudo=
  for wanted in "$@"; do
    case $wanted in
      *:*) have "${wanted%%:*}" || missing+=("${wanted#*:}") ;;
      *) ! have dpkg || dpkg -s "$wanted" >/dev/null 2>&1 || missing+=("$wanted") ;;
    esac
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  have apt-get || stop "install your system's equivalents of Debian's ${missing[*]}, then run this again"
  echo "setup: installing ${missing[*]}"
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_node() {
  debian npm:npm
  have npm || stop "install Node.js 20 or later, then run this again"
}

node_packages() {
  need_node
  [ tests/node_modules/.package-lock.json -nt tests/package-lock.json ] && return
  echo "setup: installing the Node packages of tests/package.json"
  (cd tests && npm ci --silent)
}

# linter NAME VERSION MODULE. conda-forge's build saves some minutes of compiling.
linter() {
  [ -x ".tools/bin/$1" ] && return
  echo "setup: installing $1 $2 in .tools"
  if have micromamba && micromamba create -y -q -p "$PWD/.tools/$1" -c conda-forge "$1=$2" >/dev/null; then
    mkdir -p .tools/bin && ln -sf "../$1/bin/$1" .tools/bin/
    return
  fi
  GOBIN=$PWD/.tools/bin go install "$3/cmd/$1@v$2"
}

# Its native binary is timed; the Node launcher would add over 100 ms to each call.
peer() {
  [ -x .tools/bin/agent-browser ] && return
  need_node
  echo "setup: installing agent-browser $peer_version in .tools"
  npm install --silent --ignore-scripts --no-save --prefix .tools/peer "agent-browser@$peer_version"
  mkdir -p .tools/bin
  install ".tools/peer/node_modules/agent-browser/bin/agent-browser-$(node -p 'process.platform + "-" + process.arch')" .tools/bin/agent-browser
  rm -r .tools/peer
}

for part in "$@"; do
  case $part in
    go) have go || stop "install Go 1.26 or later from https://go.dev/dl/, then run this again" ;;
    browser) debian WebKitWebDriver:webkit2gtk-driver Xvfb:xvfb fonts-dejavu-core pdftotext:poppler-utils ;;
    chromium) debian chromium:chromium ;;
    tests) debian chromium:chromium chromedriver:chromium-driver gcc:gcc zsh:zsh fish:fish libjs-prototype ps:procps ;;
    node) node_packages ;;
    linters)
      linter golangci-lint $golangci_version github.com/golangci/golangci-lint/v2
      linter actionlint $actionlint_version github.com/rhysd/actionlint
      ;;
    peer)
      debian chromium:chromium time ps:procps
      peer
      ;;
    *) stop "there is no part called $part" ;;
  esac
done
