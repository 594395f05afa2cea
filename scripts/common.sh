# shellcheck shell=bash
# Sourced by the other scripts. Nothing here writes to standard output or reads standard input.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034
{
  cpus=$(getconf _NPROCESSORS_ONLN)
  program_packages=(ninja-build libtbb-dev libhwy-dev zlib1g-dev libexpat1-dev
    libpcre2-dev libcli11-dev nlohmann-json3-dev)
  test_packages=("${program_packages[@]}" ccache doctest-dev libfmt-dev libbenchmark-dev qemu-user
    libboost-context-dev libopenmpi-dev openmpi-bin procps time)
  clang_packages=(clang-22 libclang-rt-22-dev)
}
# The Debian packages that could not be checked because apt is unavailable.
unchecked_packages=()

# Exits if the C++ compiler is missing, or CMake is missing or too old. CMakeLists.txt checks the
# compiler's version.
check_toolchain() {
  local compiler=${CXX:-c++} version
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  if command -v "${compiler%% *}" >/dev/null && printf '4.4\n%s\n' "$version" | sort -CV; then return; fi
  echo "nqueens: this needs GCC 16 (or Clang 22) and CMake 4.4; the CMake here is ${version:-missing}." \
    "conda-forge has them, without root: micromamba create --file $root/environment.yml && micromamba activate nqueens" >&2
  exit 1
}

# Installs each Debian package in the arguments that is not yet installed.
install_packages() {
  check_toolchain
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    unchecked_packages+=("$@")
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "nqueens: packages are missing; as root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "nqueens: installing ${missing[*]}" >&2
  # flock serialises concurrent scripts, because apt-get fails instead of waiting for its lock.
  local apt=(flock "$root/scripts" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  # A failed update of one source need not stop the installation.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Runs a command, and shows its output only if it fails.
run_quietly() {
  local output
  output=$("$@" </dev/null 2>&1) || { echo "$output" >&2 && return 1; }
}

# Makes new build directories use Ninja and ccache, where they are installed.
enable_ninja_and_ccache() {
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
  if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
  # With relative paths, build directories that have the same flags share their objects.
  export CCACHE_BASEDIR=$root
}

# Runs a build command and shows its progress: on one updated line on a terminal, and otherwise as
# periodic lines.
build_with_progress() {
  local log=$1 line shown=$SECONDS
  "${@:2}" </dev/null 2>&1 | tee "$log" | while IFS= read -r line; do
    [[ $line =~ ^\[\ *([0-9]+/[0-9]+|[0-9]+%)\].*Building ]] || continue
    if [[ -t 2 ]]; then
      printf '\rnqueens: compiling, %s\r' "${BASH_REMATCH[1]}" >&2
    elif ((SECONDS >= shown + 10)); then
      shown=$SECONDS
      echo "nqueens: compiling, ${BASH_REMATCH[1]}" >&2
    fi
  done || { cat "$log" >&2 && return 1; }
  if [[ -t 2 ]]; then printf '\033[K' >&2; fi
}

# usage: [target=TARGET] build_preset PRESET [CMAKE_OPTION...]    Configures and builds PRESET.
build_preset() {
  local preset=$1 directory=$root/build/$1
  mkdir -p "$directory"
  enable_ninja_and_ccache
  (
    cd "$root" || exit
    # Lock the build directory, because two commands of a pipeline may build the same preset
    # concurrently.
    if command -v flock >/dev/null; then flock 9; fi
    local configure=(true)
    if [[ ! -f $directory/Makefile && ! -f $directory/build.ninja ]]; then
      echo "nqueens: building the $preset preset, which takes a minute or more" >&2
      configure=(cmake --preset "$preset")
    fi
    if (($# > 1)); then configure=(cmake --preset "$@"); fi
    if ! run_quietly "${configure[@]}" || ! build_with_progress "$directory/build.log" \
      cmake --build --preset "$preset" --parallel "$cpus" --target "${target:-all}"; then
      if ((${#unchecked_packages[@]} > 0)); then
        echo "nqueens: without apt, install this system's equivalents of these Debian packages:" \
          "${unchecked_packages[*]}" >&2
      fi
      exit 1
    fi
  ) 9>"$directory/build.lock"
}
