#!/usr/bin/env bash
# One shard for each task of a Slurm job array. Start it with bash, and it submits itself:
#
#     N=26 SHARDS=64 bash job-array.sbatch [SBATCH_OPTION...]
#
# Do that again until `nqueens merge q26` prints the total. Finished units are never redone, even with
# another number of shards, once the old jobs have ended. With SYMMETRY=half-turn it counts only the
# solutions with that symmetry, in the directory q26-half-turn.
#
#SBATCH --job-name=nqueens
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=1G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
# Transparent huge pages make large counts about 5% faster.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

# It also gets here through a plain `sbatch job-array.sbatch`.
if [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  n=${N:?must be set to the size of the board} shards=${SHARDS:-64} program=$(command -v nqueens)
  # Slurm limits an array's indices, to 1000 by default. So each array has an offset. The tasks get
  # everything as arguments, because --export=NONE takes their environment away.
  size=$(scontrol show config | sed -n 's/^MaxArraySize *= *//p')
  for ((first = 0; first < shards; first += size)); do
    sbatch "$@" --array="0-$((shards - first < size ? shards - first - 1 : size - 1))" "$0" \
      "$program" "$n" "$shards" "$first" ${SYMMETRY:+"$SYMMETRY"}
  done
  exit
fi

program=${1:-nqueens} n=${2:-${N:?must be set to the size of the board}} shards=${3:-${SHARDS:?must be set}}
shard=$((${4:-0} + SLURM_ARRAY_TASK_ID))
symmetry=${5:-${SYMMETRY:-}}
directory=q$n${symmetry:+-$symmetry}
mkdir -p "$directory"
exec "$program" count "$n" ${symmetry:+"--symmetry=$symmetry"} --shard "$shard/$shards" \
  --journal "$directory/$shard-of-$shards.journal" --done "$directory" \
  --threads "$SLURM_CPUS_PER_TASK" --label "job ${SLURM_JOB_ID:-}" --progress
