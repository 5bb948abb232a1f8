# Part of ci/setup: cross compilers and their emulators, and the libraries for their targets. Those
# are built static from the distribution's source packages, into $cache/<target triple>.
# shellcheck shell=bash disable=SC2154  # cache and scratch come from ci/setup

setup_mingw() {
  # Without the preloader, one start in some thousands finds its heap on a page that Windows fixes.
  apt_install g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 wine64-preloader
  llvm_install lld-%
  cross_libraries x86_64-w64-mingw32 Windows -posix libpng1.6 gmp mpfr4 xxhash fmtlib lz4 libzstd
  windows_runtime "$cache/x86_64-w64-mingw32"
  prepare_wine "${WINEPREFIX:-$HOME/.wine}"
}

setup_aarch64() {
  apt_install g++-aarch64-linux-gnu qemu-user
  cross_libraries aarch64-linux-gnu Linux "" zlib libpng1.6 gmp mpfr4 xxhash fmtlib lz4 libzstd
}

# Unpacks a source package into the current folder. apt works with private lists, so that the
# system's stay as they are.
fetch_source() {
  local package=$1 state=$scratch/apt file version
  local options=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/sources"
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o APT::Sandbox::User="$(id -un)")
  if [[ ! -d $state ]]; then
    mkdir -p "$state"/{sources,lists/partial,cache}
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
      [[ -f $file ]] || continue
      sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$state/sources/${file##*/}"
    done
    # Third-party sources often have no source packages; a real failure shows in the next step.
    apt-get "${options[@]}" update || true
  fi
  # A mirror may list an update before it holds the files.
  for version in $(apt-cache "${options[@]}" showsrc --only-source "$package" | sed -n 's/^Version: //p' | sort -Vru); do
    apt-get "${options[@]}" source --only-source "$package=$version" && return
    say "$package $version cannot be fetched from this mirror" 2>&3
  done
  return 1
}

build_with_configure() {
  ./configure --host="$triple" --prefix="$prefix" --disable-shared --disable-dependency-tracking "$@"
}

# Builds and installs the source package in the current folder.
build_library() {
  case $1 in
    zlib)
      CHOST=$triple ./configure --static --prefix="$prefix"
      make -j"$jobs" libz.a
      make install
      ;;
    libpng1.6)
      CPPFLAGS=-I$prefix/include LDFLAGS=-L$prefix/lib build_with_configure
      make -j"$jobs" install-libLTLIBRARIES install-{,nodist_}pkgincludeHEADERS install-header-links
      ;;
    gmp)
      # Debian removes the manual, which is not free, and leaves configure looking for it.
      mkdir -p doc && touch doc/Makefile.in
      CC_FOR_BUILD=gcc CFLAGS="-O2 -std=gnu17" CC="$CC -std=gnu17" build_with_configure "${gmp_options[@]}"
      make -j"$jobs" install SUBDIRS="mpn mpz mpq mpf printf scanf rand" {AUTOCONF,AUTOMAKE,AUTOHEADER,ACLOCAL}=true
      ;;
    mpfr4)
      # Only the tests use it.
      CFLAGS=-O1 build_with_configure --with-gmp="$prefix"
      make -j"$jobs" -C src install {AUTOCONF,AUTOMAKE,AUTOHEADER,ACLOCAL}=true
      ;;
    xxhash)
      "$CC" -O3 -c xxhash.c
      "$triple-ar" rcs "$prefix/lib/libxxhash.a" xxhash.o
      cp xxhash.h "$prefix/include"
      ;;
    # These two go into the emulator, which is a shared library. It never compresses.
    lz4)
      "$CC" -O3 -fPIC -c lib/lz4.c
      "$triple-ar" rcs "$prefix/lib/liblz4.a" lz4.o
      cp lib/lz4.h "$prefix/include"
      ;;
    libzstd)
      "$CC" -O2 -fPIC -DZSTD_DISABLE_ASM -c lib/{common,decompress}/*.c
      "$triple-ar" rcs "$prefix/lib/libzstd.a" ./*.o
      cp lib/zstd{,_errors}.h "$prefix/include"
      ;;
    fmtlib)
      cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME="$system" \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DFMT_DOC=OFF -DFMT_TEST=OFF
      cmake --build build --target install --parallel "$jobs"
      ;;
  esac
}

# Libraries that are only headers serve any target, once they stand apart from /usr/include.
link_header_libraries() {
  local entry
  for entry in libcli11-dev:CLI nlohmann-json3-dev:nlohmann doctest-dev:doctest \
    libtomlplusplus-dev:toml++ libutfcpp-dev:utf8{,.h} libxsimd-dev:xsimd; do
    ln -sfT "/usr/include/${entry#*:}" "$1/include/${entry#*:}"
    ln -sfT "/usr/share/doc/${entry%:*}/copyright" "$1/share/licenses/${entry%:*}.txt"
  done
  # GMP's C++ classes need their own library only for iostreams.
  ln -sfT /usr/include/gmpxx.h "$1/include/gmpxx.h"
}

# cross_libraries TRIPLE SYSTEM COMPILER-SUFFIX SOURCE-PACKAGE...
cross_libraries() {
  local triple=$1 system=$2 suffix=$3 prefix=$cache/$1 package gmp_options=()
  local jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
  shift 3
  # GMP's fastest code for each x86 CPU, chosen at run time.
  [[ $triple == x86_64-* ]] && gmp_options=(--enable-fat)
  setup_base
  apt_install dpkg-dev m4 patch bzip2
  mkdir -p "$prefix"/{include,lib,share/licenses}
  link_header_libraries "$prefix"

  for package in "$@"; do
    # The licence goes in last, and so marks the package as built.
    [[ -e $prefix/share/licenses/$package.txt ]] && continue
    say "building $package for $triple into $prefix"
    mkdir -p "$scratch/$triple/$package"
    (
      trap 'tail -n 40 "$scratch/log" >&3; exit 1' ERR
      export CC=$triple-gcc$suffix CXX=$triple-g++$suffix
      unset CFLAGS CXXFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE
      cd "$scratch/$triple/$package" || exit
      fetch_source "$package"
      cd "$(dirname ./*/debian)" || exit
      build_library "$package"
      cp debian/copyright "$prefix/share/licenses/$package.txt"
    ) 3>&2 >"$scratch/log" 2>&1
  done
}
