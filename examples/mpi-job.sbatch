#!/usr/bin/env bash
# One rank on each node, with a thread for each of its CPUs. Submit it again to resume.
#
#     sbatch mpi-job.sbatch 26
#     sbatch mpi-job.sbatch 44 half-turn
#
#SBATCH --job-name=nqueens
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
# Transparent huge pages make large counts about 5% faster.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

n=${1:-${N:?must be set to the size of the board, unless that is the argument}}
symmetry=${2:-}
option=--check
if [[ -n $symmetry ]]; then option=--symmetry=$symmetry; fi

# Open MPI would bind each rank to one core or one socket.
exec mpirun --bind-to none nqueens-mpi count "$n" --journal "q$n${symmetry:+-$symmetry}.journal" "$option" --progress
