# Part of ci/setup: a Windows developer's machine, as a Wine folder in $cache/wine. Its drive C: has
#   msys64/ucrt64       clang, lld, Ninja, MinGW-w64 and the libraries, laid out as MSYS2 does
#   msys64/clang64      clang and the headers of libc++ and a later MinGW-w64: it cannot link
#   Program Files/...   CMake, the CUDA toolkit, and a clang that targets MSVC as LLVM's own does
# shellcheck shell=bash disable=SC2154  # cache, scratch and parts come from ci/setup

# prepare_wine FOLDER. Wine's first start is slow and talkative, which would upset a test.
prepare_wine() {
  [[ -e $1/system.reg ]] && return
  say "preparing Wine's folder $1"
  # Wine will not make it in a home folder that it does not own, such as a GitHub container's.
  mkdir -p "$1"
  WINEPREFIX=$1 WINEDLLOVERRIDES=winemenubuilder.exe= quietly wine wineboot --init
}

# windows_clang FOLDER DEFAULT-FLAGS. Zig's wheel has a clang for Windows with the NVPTX target, but
# neither its CUDA headers, which are the same everywhere, nor an lld for MinGW-w64, which Rust has.
windows_clang() {
  local folder=$1 rust=$scratch/mingw/Library/lib/rustlib/x86_64-pc-windows-msvc/bin
  mkdir -p "$folder"/{bin,"lib/clang/$clang_version"}
  cp -prL "$(PATH=$(print_path) "clang-$clang_version" -print-resource-dir)/include" "$folder/lib/clang/$clang_version"
  ln "$scratch/windows/ziglang/zig.exe" "$folder/bin"
  x86_64-w64-mingw32-gcc -O1 -s -municode "-DDEFAULTS=L\"$2\"" "$parts/zig_clang.c" -o "$folder/bin/clang.exe"
  cp "$folder/bin/"clang{,++}.exe
  ln "$rust/rust-lld.exe" "$folder/bin/ld.lld.exe"
  ln "$rust"/llvm-{ar,strip}.exe "$folder/bin"
  ln "$rust/llvm-ar.exe" "$folder/bin/llvm-ranlib.exe"
}

windows_mingw() {
  local folder=$1 conda=$scratch/mingw/Library names
  cp -rl "$conda"/x86_64-w64-mingw32/sysroot/usr/{include,lib} "$folder"
  cp -rl "$conda/lib/gcc" "$folder/lib"
  # The libraries are those of the cross build, for msvcrt. The UCRT lacks only one name of theirs.
  cp -prL "$cache"/x86_64-w64-mingw32/{include,lib} "$folder"
  x86_64-w64-mingw32-objcopy --redefine-sym _setjmp=__intrinsic_setjmp "$folder/lib/libpng16.a"
  cp -p /usr/x86_64-w64-mingw32/include/z{lib,conf}.h "$folder/include"
  cp /usr/x86_64-w64-mingw32/lib/libz.a "$folder/lib"
  for names in libcli11-dev:cli11 fmtlib:fmt nlohmann-json3-dev:json libutfcpp-dev:utf8cpp xxhash:xxhash \
    libxsimd-dev:xsimd libzstd:zstd libpng1.6:libpng libtomlplusplus-dev:tomlplusplus; do
    install -Dm644 "$cache/x86_64-w64-mingw32/share/licenses/${names%:*}.txt" \
      "$folder/share/licenses/${names#*:}/LICENSE"
  done
  ln "$folder/bin/"ld{.lld,}.exe
  ln "$folder/bin/"{llvm-,}ar.exe
  # Another clang finds MinGW-w64 by this name.
  ln "$folder/bin/"{clang,x86_64-w64-mingw32-gcc}.exe
}

windows_libcxx() {
  local zig=$scratch/windows/ziglang/lib headers=$1/include/c++/v1
  mv "$zig/libc/include/any-windows-any" "$1/include"
  mkdir "${headers%/*}"
  mv "$zig/libcxx/include" "$headers"
  # Zig passes as flags what libc++'s own build would write into a header.
  {
    printf '#define _LIBCPP_%s\n' 'ABI_VERSION 1' 'ABI_NAMESPACE __1' PSTL_BACKEND_SERIAL \
      {HARDENING_MODE,ASSERTION_SEMANTIC}'_DEFAULT 2' \
      HAS_{THREADS,THREAD_API_WIN32,MONOTONIC_CLOCK,FILESYSTEM,LOCALIZATION,UNICODE,WIDE_CHARACTERS}' 1'
    cat "$headers/__config"
  } >"$scratch/config"
  mv "$scratch/config" "$headers/__config"
}

# The wheels' files, where NVIDIA's installer puts them.
windows_toolkit() {
  mkdir -p "${1%/*}"
  mv "$scratch/windows/nvidia/cu13" "$1"
  mv "$1"/bin/{x86_64,x64}
  cp "$scratch"/windows/nvidia_cuda_runtime-*.dist-info/licenses/License.txt "$1/EULA.txt"
}

setup_wine() {
  local drive=$cache/wine/drive_c recipe
  local programs="$drive/Program Files"
  recipe=$(cat "$parts"/{wine.sh,zig_clang.c} "$cache"/x86_64-w64-mingw32/lib/*.a | cksum)
  [[ $(cat "$cache/wine/.complete" 2>/dev/null) == "$recipe" ]] && return
  prepare_wine "$cache/wine"
  say "installing Windows' CMake, Ninja, clang, MinGW-w64 and CUDA 13.0 into $drive, the last under NVIDIA's licence"
  rm -rf "$drive/msys64" "$programs"/{CMake,LLVM,NVIDIA*}
  pip_unpack "$scratch/windows" --platform win_amd64 --no-compile 'cmake>=4.1,<5' ninja ziglang==0.17.1 \
    nvidia-{cuda-{nvcc,crt,runtime,cccl},nvvm}'==13.0.*' 'nvidia-curand==10.4.0.*'
  CONDA_SUBDIR=win-64 conda_install "$scratch/mingw" lib{gcc,stdcxx}-devel_win-64=15 rust=1.93 \
    mingw-w64-ucrt-x86_64-{crt,headers,winpthreads}-git
  mv "$scratch/windows/cmake/data" "$programs/CMake"
  windows_toolkit "$programs/NVIDIA GPU Computing Toolkit/CUDA/v13.0"
  windows_clang "$programs/LLVM" --target=x86_64-pc-windows-msvc
  windows_clang "$drive/msys64/ucrt64" --target=x86_64-w64-windows-gnu
  windows_mingw "$drive/msys64/ucrt64"
  windows_clang "$drive/msys64/clang64" '--target=x86_64-w64-windows-gnu -stdlib=libc++'
  windows_libcxx "$drive/msys64/clang64"
  mv "$scratch/windows/bin/ninja.exe" "$drive/msys64/ucrt64/bin"
  echo "$recipe" >"$cache/wine/.complete"
}
