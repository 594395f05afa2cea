#!/usr/bin/env bash
# usage: packaging.sh SHARED_BUILD [STATIC_BUILD]
# Takes each route to the library from outside the source tree, and runs the examples on it. Only
# with a static build does it also take FetchContent, which compiles the library again.
set -euo pipefail
source_tree=$(cd "$(dirname "$0")/.." && pwd)
shared_build=$(realpath "$1")
static_build=${2:+$(realpath "$2")}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$source_tree/examples" .

run_quietly() { "$@" >log 2>&1 || { cat log && return 1; }; }

expect() { diff <(printf '%s\n' "$1") <("${@:2}" || echo "status $?"); }

check_tour() {
  expect "$(printf '%s\n' 14772512 '1 3 5 0 2 4 ' '2 5 1 4 0 3 ' '3 0 4 1 5 2 ' '4 2 0 5 3 1 ' \
    '0 4 7 5 2 6 1 3 ' 'n must be from 1 to 64, not 0')" "$@"
}

check_with_cmake() {
  rm -rf built
  run_quietly cmake -S examples -B built "$@"
  run_quietly cmake --build built --parallel "$(getconf _NPROCESSORS_ONLN)"
  check_tour built/tour_cpp
  check_tour built/tour_c
  expect "$(printf '%s\n' '0 0' '1 0' '2 2' '3 0')" built/histogram 4
}

check_prefix() {
  local prefix=$1 libraries flags
  libraries=$(dirname "$(find "$prefix" -name pkgconfig)")
  expect 92 "$prefix/bin/nqueens" count 8
  expect $'2 4 1 3\n3 1 4 2' "$prefix/bin/nqueens" list 4
  diff -r "$source_tree/include" "$prefix/include"
  check_with_cmake -DCMAKE_PREFIX_PATH="$prefix"

  read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs nqueens)
  cc -std=c23 -Wall -Wextra -Wpedantic -Werror examples/tour.c "${flags[@]}" -o tour
  check_tour env LD_LIBRARY_PATH="$libraries" ./tour
  [[ -e $libraries/libnqueens.a ]] && return

  objdump -p "$libraries/libnqueens.so" | grep 'SONAME *libnqueens\.so\.3$' >/dev/null
  nm -DC --defined-only "$libraries/libnqueens.so" | cut -d ' ' -f 3- >symbols
  expect '' echo "$(grep -Ev '^(.* for )?nqueens(_|::)' symbols)"
  expect '' echo "$(grep -E 'nqueens::(api|core|cuda|parallel|io)::' symbols)"
}

check_manuals() {
  local prefix=$1 command flag
  shellcheck "$prefix/share/bash-completion/completions/nqueens"
  groff -man -Tascii -P-cbou -ww "$prefix/share/man/man1/nqueens.1" >page 2>warnings
  diff /dev/null warnings
  for command in count estimate list find heatmap sample verify convert merge audit bench; do
    for flag in $("$prefix/bin/nqueens" "$command" --help | grep -oE -- '(^ +|,)--[a-z-]+' | tr -d ,); do
      grep -qe "$flag" page
      complete_in_zsh "$prefix" "$command" "$flag" | grep -e "^$flag:." >/dev/null
      complete_in_bash "$prefix" "$command" "$flag" | grep -xe "$flag" >/dev/null
    done
  done
  expect --help complete_in_bash "$prefix" --he
  expect / complete_in_zsh "$prefix" verify x
  expect / complete_in_zsh "$prefix" list 8 -o x
  expect '' complete_in_bash "$prefix" list 8 -t p
  expect verify complete_in_bash "$prefix" ver
  expect leetcode complete_in_bash "$prefix" list 8 --format le
}

# What the script offers, with zsh's own functions for showing it replaced.
complete_in_zsh() {
  # shellcheck disable=SC2016
  zsh -fc '_describe() { print -rl -- ${(P)2}; }; _files() { print /; }
           words=("$@"); CURRENT=$#; source "$0"' \
    "$1/share/zsh/site-functions/_nqueens" "$1/bin/nqueens" "${@:2}"
}

complete_in_bash() (
  # shellcheck source=/dev/null
  source "$1/share/bash-completion/completions/nqueens"
  COMP_WORDS=("$1/bin/nqueens" "${@:2}")
  COMP_CWORD=$(($# - 1))
  _nqueens "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  printf '%s\n' "${COMPREPLY[@]}"
)

for build in "$shared_build" ${static_build:+"$static_build"}; do
  echo "a moved prefix, from ${build##*/}"
  run_quietly cmake --install "$build" --prefix "$scratch/installed"
  rm -rf moved && mv installed moved
  check_prefix "$scratch/moved"
done
check_manuals "$scratch/moved"

echo "the .deb"
run_quietly cpack --config "$shared_build/CPackConfig.cmake" -B "$scratch/packed"
depends=$(dpkg-deb --field packed/*.deb Depends)
[[ $depends == *libtbb* && $depends == *zlib* && $depends != *mpi* ]]
dpkg-deb --extract packed/*.deb unpacked
check_prefix "$scratch/unpacked/usr"
# Without the loader's cache, only Debian's own directories are searched, and not the compiler's.
loader=("$(readelf -l unpacked/usr/bin/nqueens | sed -n 's/.*interpreter: \(.*\)]/\1/p')" --inhibit-cache)
expect 365596 env -u LD_LIBRARY_PATH "${loader[@]}" unpacked/usr/bin/nqueens count 14
check_tour env -u LD_LIBRARY_PATH "${loader[@]}" --library-path "$(dirname "$(find "$scratch/unpacked" -name libnqueens.so)")" ./tour

[[ $static_build ]] || exit 0
echo "FetchContent, with none of the other dependencies"
git init --quiet --initial-branch=main origin
tar -C "$source_tree" --exclude=./build --exclude=./.git -c . | tar -C origin -x
git -C origin add --all
git -C origin -c user.name=test -c user.email=test@invalid commit --quiet --message=test
fetching=(-DNQUEENS_GIT_URL="file://$scratch/origin" -DNQUEENS_X86_TARGETS= -DNQUEENS_CUDA_ARCHITECTURES=75
  -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,doctest,fmt,benchmark,MPI}"=ON")
run_quietly cmake -S examples -B untyped "${fetching[@]}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
expect '' echo "$(grep -E '"command".*/tour\.c' untyped/compile_commands.json | grep -E -e ' -[WOf]')"
grep -qE '"command".* -O3 .*/joiner\.cpp' untyped/compile_commands.json
expect CMAKE_BUILD_TYPE:STRING= grep '^CMAKE_BUILD_TYPE:' untyped/CMakeCache.txt
# A type without flags compiles fastest.
check_with_cmake "${fetching[@]}" -DCMAKE_BUILD_TYPE=None
expect '' echo "$(find built -type f -name nqueens)"
