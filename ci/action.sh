#!/usr/bin/env bash
# usage: action.sh install|check
# The steps of action.yml, which passes its inputs in the environment.
set -euo pipefail
home=$RUNNER_TEMP/samebrot
top=$(cd "$(dirname "$0")/.." && pwd)

install() {
  # The system's own, since those that GitHub supplies do not fit every container.
  python3 -c 'import ensurepip, tomllib' 2>/dev/null || "$top/ci/setup" python
  python3 -m venv --clear "$home/python"
  "$home/python/bin/pip" install --quiet "$top/ci"
  # The cache holds these cells' tools, and programs built from these sources, for this system.
  local key
  key=$(grep -h '^samebrot_matrix/source/' "$home"/python/lib/*/site-packages/samebrot_matrix-*/RECORD |
    cat - /etc/os-release <(echo "$CELLS") | sha256sum)
  echo "key=samebrot-$(uname -m)-${key::16}" >>"$GITHUB_OUTPUT"
}

check() {
  local words=("--run=$RUN" --folder "$home/check" --no-skips) line names status=0
  case $PORTABLE in
    true) words+=(--portable) ;;
    false) ;;
    *) echo "portable must be true or false" >&2 && exit 2 ;;
  esac
  [[ -z $BUILD ]] || words+=("--build=$BUILD")
  while read -r line; do [[ -z $line ]] || words+=("$line"); done <<<"$OPTIONS"
  read -ra names <<<"${CELLS//$'\n'/ }"
  rm -f "$home/check/report.md"
  "$home/python/bin/samebrot-matrix" check "$SOURCE" "${words[@]}" "${names[@]}" || status=$?
  [[ -e $home/check/report.md ]] || return $status
  cat "$home/check/report.md" >>"$GITHUB_STEP_SUMMARY"
  # A cache is never saved twice, so one that lacks a cell's tools would stay that way.
  grep -q '"reach": "skipped' "$home/check/report.json" || echo has-tools=true >>"$GITHUB_OUTPUT"
  return $status
}

case ${1:-} in
  install) install ;;
  check) check ;;
  *) echo "usage: action.sh install|check" >&2 && exit 2 ;;
esac
