#!/usr/bin/env bash
# usage: action.sh install|check
# The steps of action.yml, which passes its inputs in the environment.
set -euo pipefail
home=$RUNNER_TEMP/samebrot

install() {
  "$PYTHON" -m venv --clear "$home/python"
  "$home/python/bin/pip" install --quiet "$(cd "$(dirname "$0")" && pwd)"
  # The cache holds programs built from these sources, for this system.
  local key
  key=$(grep -h '^samebrot_matrix/source/' "$home"/python/lib/*/site-packages/samebrot_matrix-*/RECORD |
    cat - /etc/os-release | sha256sum)
  echo "key=${key::16}" >>"$GITHUB_OUTPUT"
}

check() {
  local words=("--run=$RUN" --folder "$home/check" --no-skips) line names status=0
  case $PORTABLE in
    true) words+=(--portable) ;;
    false) ;;
    *) echo "portable must be true or false" >&2 && exit 2 ;;
  esac
  while read -r line; do [[ -z $line ]] || words+=("$line"); done <<<"$OPTIONS"
  read -ra names <<<"${CELLS//$'\n'/ }"
  rm -f "$home/check/report.md"
  "$home/python/bin/samebrot-matrix" check "$SOURCE" "${words[@]}" "${names[@]}" || status=$?
  [[ ! -e $home/check/report.md ]] || cat "$home/check/report.md" >>"$GITHUB_STEP_SUMMARY"
  return $status
}

case ${1:-} in
  install) install ;;
  check) check ;;
  *) echo "usage: action.sh install|check" >&2 && exit 2 ;;
esac
