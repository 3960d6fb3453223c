#!/usr/bin/env bash
# Runs Go tests against the binaries in bin/, and says what was left out.
#   test.sh all      every test, and the end-to-end ones again in hidden tabs
#   test.sh short    the tests that need no browser
#   test.sh safari   the tests that can run in Safari; off a Mac, in the simulated one
# Further arguments go to `go test`. SAFARI_TEST_LOG names a file for its whole output.
set -uo pipefail
cd "$(dirname "$0")/.."
kind=${1:?give all, short or safari}
shift

if [ "$kind" = safari ] && [ "$(uname)" != Darwin ] && [ -z "${MACSIM_FOLDER:-}" ]; then
  echo "This is no Mac, so the tests run in the simulated Mac's Safari."
  exec bin/macsim run -- scripts/test.sh safari "$@"
fi

# users_things prints the simulated Mac's windows, tabs and downloads, and nothing on a real one.
users_things() {
  [ -n "${MACSIM_FOLDER:-}" ] || return 0
  macsim state | sed 's/,"frontmost".*//'
  ls -A "$SAFARI_DOWNLOADS"
}

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
export SAFARI_TEST_BIN=$PWD/bin

# run LOG ARGUMENT... shows each package's result as it comes. Every wait in a
# test has its own limit, so the one here is only for a hang. `make lint` vets.
run() {
  local name=$1
  shift
  go test -count=1 -vet=off -timeout 60m -v "$@" 2>&1 | tee "$logs/$name" | { grep --line-buffered -E '^(ok  |FAIL)	' || true; } |
    while read -r line; do echo "$line${SAFARI_TEST_BROWSER:+ ($SAFARI_TEST_BROWSER)}"; done
}

status=0
case $kind in
  all)
    SAFARI_TEST_BROWSER=hidden run hidden -p 1 ./tests/e2e/core ./tests/e2e/apps "$@" &
    hidden=$!
    # Packages start in this order, so the longest come first.
    run all -p 2 ./tests/e2e/mac ./tests/contract/conformance ./tests/e2e/core ./tests/e2e/rules ./tests/tools/soak ./... "$@" || status=1
    wait $hidden || status=1
    ;;
  short) run short -short ./... "$@" || status=1 ;;
  safari)
    [ -z "${MACSIM_FOLDER:-}" ] || macsim user open 'data:text/html,A page of the user'
    before=$(users_things)
    # One package at a time, since each keeps a window of its own in front.
    SAFARI_TEST_BROWSER=safari run safari -p 1 ./tests/contract/conformance ./tests/e2e/core ./tests/e2e/background ./tests/e2e/rules "$@" || status=1
    after=$(users_things)
    if [ "$after" != "$before" ]; then
      printf "FAIL: the tests changed the user's tabs or downloads\nbefore: %s\nafter:  %s\n" "$before" "$after"
      status=1
    fi
    ;;
  *) echo "test.sh: there is no kind called $kind" >&2; exit 2 ;;
esac

[ -z "${SAFARI_TEST_LOG:-}" ] || cat "$logs"/* >"$SAFARI_TEST_LOG"
awk -v listed="$([ "$kind" = short ] || echo yes)" -f scripts/report.awk "$logs"/*
exit $status
