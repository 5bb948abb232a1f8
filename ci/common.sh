# shellcheck shell=bash
# What the scripts in ci/ share. Sourcing it moves to the top of the checkout.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# One more, since many tests wait for part of their time.
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$((CMAKE_BUILD_PARALLEL_LEVEL + 1))}
export WINEDEBUG=${WINEDEBUG:--all}

# With paths made relative to the checkout, a fresh clone anywhere finds its objects in the cache.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
# So that ci/test finds the objects of ci/demo, which lets warnings pass.
export CCACHE_IGNOREOPTIONS=-Werror
export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}
# Preprocessing a .cu shows only one of its passes, so ccache must hash the sources themselves:
# otherwise an edit to the other pass gets a stale object.
export CMAKE_CUDA_COMPILER_LAUNCHER='env;CCACHE_DEPEND=1;ccache'

# use_tools NAME...: installs what these presets or components need, and puts it on the PATH.
use_tools() {
  ci/setup "$@" && PATH=$(ci/setup --path "$@")
}

heading() {
  printf '\n== %s\n' "$*"
}
