# Part of ci/setup: messages, and the three package sources (apt, PyPI and conda-forge).
# shellcheck shell=bash disable=SC2154  # cache, scratch and parts come from ci/setup

say() { echo "ci/setup: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
  "$@" >"$scratch/log" 2>&1 && return
  tail -n 40 "$scratch/log" >&2
  return 1
}

is_installed() {
  [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|[[:space:]])installed ]]
}

# By its C library, which also tells the age of a distribution that is made from one of them.
require_recent_release() {
  local version
  command -v dpkg >/dev/null || return 0
  version=$(getconf GNU_LIBC_VERSION)
  dpkg --compare-versions "${version#glibc }" ge 2.36 ||
    fail "this release's CMake, Python and libraries are too old: use Debian 12, Ubuntu 24.04 or a later one, perhaps in a container"
}

apt_as_root() {
  local sudo=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; ask root to run: apt-get $*"
    sudo=(sudo)
  fi
  quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 "$@"
}

apt_update() {
  [[ -e $scratch/apt-updated ]] && return
  # One unreachable third-party source need not stop us.
  apt_as_root update || say "apt-get update failed; trying the old lists"
  touch "$scratch/apt-updated"
}

# Whether this release of the distribution has a package.
apt_offers() {
  is_installed "$1" && return
  apt_update
  [[ -n $(apt-cache madison "$1") ]]
}

apt_install() {
  local package missing=()
  command -v dpkg-query >/dev/null || fail "this is not Debian or Ubuntu; install the like of: $*"
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing with apt: ${missing[*]}"
  apt_update
  apt_as_root install --yes --no-install-recommends "${missing[@]}" ||
    fail "apt could not install: ${missing[*]}"
}

ensure_python() {
  [[ -x $cache/python/bin/pip && -x $cache/python/bin/python ]] && return
  setup_python
  say "making a Python environment in $cache/python"
  quietly python3 -m venv --clear "$cache/python"
}

# Installs Python packages into the cache's environment.
pip_install() {
  local package missing=()
  ensure_python
  for package in "$@"; do
    compgen -G "$cache/python/lib/*/site-packages/${package//-/_}-*.dist-info" >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing from PyPI into $cache/python: ${missing[*]}"
  quietly "$cache/python/bin/pip" install "${missing[@]}"
}

# pip_unpack FOLDER PIP-ARGUMENT...: unpacks wheels into a new folder, which appears only when whole.
pip_unpack() {
  local folder=$1
  shift
  ensure_python
  quietly "$cache/python/bin/pip" install --only-binary :all: --no-deps --target "$scratch/wheels" "$@"
  rm -rf "$folder"
  mv "$scratch/wheels" "$folder"
}

# conda_install FOLDER SPEC...: makes an environment from conda-forge, with no need for conda.
conda_install() {
  local folder=$1
  shift
  [[ -e $folder/.complete ]] && return
  pip_install py-rattler
  say "installing from conda-forge into $folder: $*"
  quietly "$cache/python/bin/python" "$parts/conda_install.py" "$folder" "$@"
  touch "$folder/.complete"
}
