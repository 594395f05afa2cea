#!/usr/bin/env bash
# usage: emulated_cpus.sh QEMU NQUEENS
# One binary must run on every x86-64, with the best SIMD target that the CPU has and no other.
set -euo pipefail
qemu=$1
program=$2
listed=$("$program" list 9)

check() {
  local cpu=$1 targets=$2 lacking=$3 status=0
  local run=("$qemu" -cpu "$cpu" "$program")
  echo "$cpu: $targets"
  [[ $("${run[@]}" info) == *$'\n'"simd: $targets"$'\n'* ]]
  [[ $("${run[@]}" count 13 --engine split --json) == *'"count":"73712"'*"\"simd\":\"${targets%% *}\""* ]]
  [[ $("${run[@]}" count 11 --unique --engine dfs) == 341 ]]
  [[ $("${run[@]}" list 9) == "$listed" ]]
  "${run[@]}" count 8 --simd "$lacking" || status=$?
  [[ $status == 2 ]]
}

check qemu64,-sse3 "portable" sse4
check Nehalem "sse4 portable" avx2
check Haswell "avx2 sse4 portable" avx512
check Haswell,-xsave "sse4 portable" avx2
check Dhyana "avx2 sse4 portable" avx512
check Haswell,vendor=CentaurHauls "avx2 sse4 portable" avx512
