# Part of ci/setup: CUDA toolkits in the cache, where the toolchain files look for them.
# shellcheck shell=bash disable=SC2154  # cache, scratch and parts come from ci/setup

# installed_cuda nvcc|version: prints that of the toolkit that the toolchain files would pick.
installed_cuda() {
  cmake "-Dwanted=$1" -P "$parts/installed_cuda.cmake" 2>/dev/null | sed 's/^-- //'
}

# Any toolkit will do, where the machine has one. The cache's CUDA 12 serves two cells alone.
setup_cuda() {
  local nvcc
  apt_install cmake
  nvcc=$(installed_cuda nvcc || true)
  if [[ -z $nvcc || $nvcc -ef $cache/cuda-12.4/bin/nvcc || $nvcc -ef $cache/cuda-13.0/bin/nvcc ]]; then
    setup_cuda-wheels
  fi
}

# Those that this run has asked for. A toolkit of the machine's own is never added to.
fetched_toolkits=()

# NVIDIA's libraries, by the names that ci/setup takes, with their packages on conda-forge.
declare -A cuda_libraries=(
  [cublas]=libcublas-dev [cufft]=libcufft-dev [curand]=libcurand-dev [cusolver]=libcusolver-dev
  [cusparse]=libcusparse-dev [npp]=libnpp-dev [nvrtc]=cuda-nvrtc-dev [nvtx]=cuda-nvtx-dev
  [nvfatbin]=libnvfatbin-dev [nvjitlink]=libnvjitlink-dev [nvptxcompiler]=libnvptxcompiler-dev
)

conda_target() { echo "targets/$(uname -m | sed s/aarch64/sbsa/)-linux"; }

# add_to_toolkit FOLDER PACKAGE: its headers and libraries, and those that it needs.
add_to_toolkit() (
  local toolkit=$1 package=$2 part
  local environment=$scratch/${toolkit##*/}-$package
  exec 9>"$toolkit/.additions.lock" && flock 9
  [[ -e $toolkit/.has-$package ]] && return
  say "adding $package to $toolkit, under NVIDIA's licence"
  local release=cuda-version
  [[ $toolkit == */newest-toolkit ]] || release+="=${toolkit##*-}"
  conda_install "$environment" "$release" "$package"
  for part in include lib; do
    [[ -d $environment/$(conda_target)/$part ]] || continue
    # As hard links, so that a run that is killed leaves no file half written.
    cp -al --remove-destination "$environment/$(conda_target)/$part/." "$toolkit/${part/lib/lib64}/"
  done
  touch "$toolkit/.has-$package"
)

# use_fetched FOLDER: gives it what NVIDIA's installer always does, and the compiler's packages lack.
use_fetched() {
  add_to_toolkit "$1" cuda-profiler-api
  add_to_toolkit "$1" cuda-driver-dev
  fetched_toolkits+=("$1")
}

setup_library() {
  local toolkit
  ((${#fetched_toolkits[@]})) || setup_cuda
  for toolkit in "${fetched_toolkits[@]}"; do add_to_toolkit "$toolkit" "${cuda_libraries[$1]}"; done
}

setup_cuda-wheels() {
  unpack_cuda_wheels "$cache/cuda-13.0" nvidia-{cuda-{nvcc,crt,runtime,cccl},nvvm}'==13.0.*' \
    'nvidia-curand==10.4.0.*'
  use_fetched "$cache/cuda-13.0"
}

# Fetched again each week, so that NVIDIA's next release shows here before it reaches a user. No
# search for a toolkit finds this folder.
setup_cuda-newest() {
  local toolkit=$cache/newest-toolkit
  find "$toolkit/EULA.txt" -mtime +6 -delete 2>/dev/null || true
  unpack_cuda_wheels "$toolkit" nvidia-{cuda-{nvcc,crt,runtime,cccl},nvvm,curand}
  use_fetched "$toolkit"
}

# unpack_cuda_wheels FOLDER WHEEL...
# NVIDIA's wheels give a compiler without a driver. cuRAND is there for a header that clang always
# includes. A package carries the runtime's licence, so a toolkit without that is fetched again.
unpack_cuda_wheels() (
  local toolkit=$1 unpacked
  shift
  exec 9>"$cache/.${toolkit##*/}.lock" && flock 9 # Two components may lead here.
  [[ -e $toolkit/EULA.txt ]] && return
  say "installing CUDA from NVIDIA's wheels into $toolkit, under NVIDIA's licence"
  pip_unpack "$scratch/cuda" "$@"
  unpacked=$(echo "$scratch"/cuda/nvidia/cu[0-9]*)
  cp "$scratch"/cuda/nvidia_cuda_runtime-*.dist-info/licenses/* "$unpacked/EULA.txt"
  # The wheels hold no links; nvcc, clang and CMake expect these.
  ln -s lib "$unpacked/lib64"
  ln -s "libcudart.so.${unpacked##*/cu}" "$unpacked/lib/libcudart.so"
  rm -rf "$toolkit"
  mv "$unpacked" "$toolkit"
)

# 12.4 is the newest that clang 19 accepts in full. Its wheels lack nvcc.
setup_cuda12() {
  local toolkit=$cache/cuda-12.4 target
  conda_install "$toolkit" cuda-version=12.4 cuda-nvcc-impl cuda-cudart-static cuda-cccl libcurand-dev
  # conda keeps headers and libraries per target; clang and CMake look for them at the top.
  target=$(conda_target)
  [[ -L $toolkit/include ]] || { rm -rf "${toolkit:?}/include" && ln -s "$target/include" "$toolkit/include"; }
  [[ -L $toolkit/lib64 ]] || ln -s "$target/lib" "$toolkit/lib64"
  use_fetched "$toolkit"
  # conda installs no licence texts, so the runtime's comes from its wheel.
  [[ -e $toolkit/EULA.txt ]] && return
  pip_unpack "$scratch/runtime12" 'nvidia-cuda-runtime-cu12==12.4.*'
  cp "$scratch"/runtime12/*.dist-info/License.txt "$toolkit/EULA.txt"
}

# windows_runtime PREFIX: NVIDIA's runtime DLL and its licence, to match the toolkit.
windows_runtime() {
  local prefix=$1 version package=nvidia-cuda-runtime
  version=$(installed_cuda version)
  [[ -e $prefix/bin/cudart64_${version%.*}.dll ]] && return
  [[ $version == 12.* ]] && package+=-cu12
  say "installing the Windows runtime of CUDA $version into $prefix, under NVIDIA's licence"
  pip_unpack "$scratch/runtime" --platform win_amd64 "$package==$version.*"
  mkdir -p "$prefix/bin" "$prefix/share/licenses"
  find "$scratch/runtime" -iname License.txt -exec cp {} "$prefix/share/licenses/cuda-runtime.txt" \;
  find "$scratch/runtime" -name 'cudart64_*.dll' -exec cp {} "$prefix/bin" \;
  [[ -e $prefix/bin/cudart64_${version%.*}.dll ]]
}
