#!/bin/sh
# usage: ./run.sh [FOLDER]
# Runs the bundled cells on this machine's GPU, and leaves gpu-results.tar.gz in FOLDER (default:
# the current one) for `ci/matrix report` to merge. Needs an NVIDIA driver, and installs nothing.
# JOBS cells run at once (default 4); JOBS=1 gives undisturbed kernel times.
set -eu

bundle=$(cd "$(dirname "$0")" && pwd)
destination=$(cd "${1:-.}" && pwd)
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
export SAMEBROT_GOLDEN_DIR="$bundle/golden" SAMEBROT_REQUIRE_GPU=1

# step NAME PROGRAM ARGUMENT...: runs a program with its cell's libraries, and keeps what it says.
# shellcheck disable=SC2317  # The cells' steps.sh call it.
step() {
  name=$1
  shift
  status=0
  LD_LIBRARY_PATH="$cell/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    timeout 600 "$@" >"$name.out" 2>"$name.err" || status=$?
  echo "$status" >"$name.status"
  [ "$status" = 0 ] && return
  echo "${cell##*/}: $name: exit status $status: $(cat "$name.out" "$name.err" | tail -n 1)"
  : >"$results/failed"
}

run_cell() (
  cell=$1
  start=$(date +%s)
  mkdir -p "$results/cells/${cell##*/}/cuda"
  cd "$results/cells/${cell##*/}/cuda"
  cp "$cell/fingerprint" .
  # shellcheck source=/dev/null
  . "$cell/steps.sh"
  echo "${cell##*/}: $(cat ./*.status | grep -cx 0) of $(cat ./*.status | wc -l) steps passed" \
    "in $(($(date +%s) - start)) s"
)

# Each worker takes the next cell that no other has claimed.
workers=
for _ in $(seq "${JOBS:-4}"); do
  for next in "$bundle"/cells/*; do
    if mkdir "$results/claim-${next##*/}" 2>/dev/null; then run_cell "$next"; fi
  done &
  workers="$workers $!"
done
for worker in $workers; do wait "$worker" || : >"$results/failed"; done

tar -czf "$destination/gpu-results.tar.gz" -C "$results/cells" .
echo "Next, in the checkout: ci/matrix report $destination/gpu-results.tar.gz"
[ ! -e "$results/failed" ]
