#include <nlohmann/json.hpp>

#include "tests/support/shell.hpp"

namespace nqueens::test {

TEST_SUITE_BEGIN("mpi");

TEST_CASE("any number of ranks gives the count, once") {
  CHECK(
      run_mpi_shell("on 1 count 12; on 3 count 4; on 4 count 15 --unique -t 2;"
                    "on 2 count 13 --engine split-scalar; on 2 count 8 --shard 1/2")
          .stdout_text ==
      "14200\n2\n285053\n73712\npartial sum of shard 1/2 for n = 8 in colour-split-1 units: 20\n");
}

TEST_CASE("all ranks count the same board with constraints") {
  CHECK(run_mpi_shell("on 3 count 16 --queen 2,7 --block 9,9 --journal j -t 1; nqueens merge j")
            .stdout_text ==
        run_and_capture_stdout(
            "for each in 1 2; do nqueens count 16 --queen 2,7 --block 9,9 --engine dfs; done"));
}

TEST_CASE("all ranks count the solutions with a half turn") {
  CHECK(run_mpi_shell("on 3 count 24 --symmetry half-turn --journal j -t 1; nqueens merge j")
            .stdout_text == "11675080\n11675080\n");
}

TEST_CASE("all ranks use the unit scheme of the journal") {
  const ShellResult result = run_mpi_shell(
      R"(nqueens count 20 --shard 0/200 --journal new >/dev/null; head -1 new | cut -d' ' -f2
    on 2 count 20 --shard 1/200 --journal new -t 1 | cut -d: -f1
    nqueens audit new --sample 1 --seed 1 | grep -o 'all agree'
    cp )" NQUEENS_FIXTURES R"(/half-of-12.v3.journal j; on 3 count 12 --journal j -t 1)");
  CHECK(result.stdout_text ==
        "3\npartial sum of shard 1/200 for n = 20 in colour-split-2 units\nall agree\n14200\n");
}

TEST_CASE("all ranks write one journal") {
  const ShellResult result = run_mpi_shell(
      "on 3 count 18 --journal j -t 2 --json >json;"
      "grep -c ^run j; nqueens merge j; cat json");
  REQUIRE(result.stdout_text.starts_with("3\n666090624\n"));
  CHECK(nlohmann::json::parse(result.stdout_text.substr(12))["threads"] == 6);
}

TEST_CASE("ranks use no more threads than their affinity mask has CPUs") {
  const ShellResult result =
      run_mpi_shell(R"(cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    mpirun --bind-to none -n 1 taskset -c $cpu nqueens-mpi count 12 --json)");
  CHECK(nlohmann::json::parse(result.stdout_text)["threads"] == 1);
}

TEST_CASE("a count resumes with different sharding, and no finished unit is computed twice") {
  const ShellResult result = run_mpi_shell(R"sh(
    # The slow engine cannot finish before the kill lands.
    kill_shard() {
      touch "$2"; nqueens count 19 --shard $1 --journal "$2" --done *.j --engine split-scalar -t 1 &
      until (($(grep -c ^unit "$2") >= 2)); do sleep 0.01; done
      kill -KILL $!; wait
    }
    nqueens count 19 --shard 0/4 --journal 0-4.j >/dev/null
    for i in 1 2 3; do kill_shard $i/4 $i-4.j; done
    nqueens merge *.j --shards 4 2>&1 | tail -1
    for i in 0 1 5; do nqueens count 19 --shard $i/7 --journal $i-7.j --done *.j >/dev/null; done
    kill_shard 3/7 3-7.j
    nqueens merge *.j --shards 7 2>&1 | tail -1
    on 2 count 19 --journal mpi.j --done *.j
    nqueens merge *.j -o whole --check
    echo repeats: $(awk '/^unit/ { print $2 }' whole | sort | uniq -d | wc -l)
    nqueens audit whole --sample 4 --seed 1 | cut -d: -f2
  )sh");
  CHECK(result.stdout_text ==
        "nqueens: unfinished shards of 4: 1-3\nnqueens: unfinished shards of 7: 2-4,6\n"
        "4968057848\n4968057848\nrepeats: 0\n all agree\n");
}

TEST_CASE("a killed job resumes under either program") {
  CHECK(run_mpi_shell(R"sh(
    # Starts a program, lets it add some units, and kills the process that $1 names. The slow
    # engine cannot finish before the kill lands.
    kill_in() {
      local enough=$(($(grep -c ^unit j) + 3))
      "${@:2}" count 19 --engine split-scalar --journal j &
      until (($(grep -c ^unit j) >= enough)); do sleep 0.01; done
      kill -KILL $(eval "$1"); wait; flock j nqueens merge j; echo $?
    }
    touch j; mpi=(mpirun --oversubscribe -n 3 --mca odls_base_sigkill_timeout 0 nqueens-mpi)
    kill_in 'pgrep -nP $!' "${mpi[@]}"
    kill_in 'echo $!' nqueens
    kill_in 'pgrep -oP $!' "${mpi[@]}"
    on 3 count 19 --journal j)sh")
            .stdout_text == "3\n3\n3\n4968057848\n");
}

TEST_CASE("a killed job resumes from the checkpoints of all its ranks") {
  CHECK(run_mpi_shell(R"sh(
    # The slow engine takes far longer for each of these units than this waits.
    start() {
      mpirun --oversubscribe -n 2 --mca odls_base_sigkill_timeout 0 \
        nqueens-mpi count 25 --shard 0/50 --engine split-scalar --journal j -t 1 &
    }
    stop() { pkill -KILL -P $!; wait; flock j true; }
    parts() { grep -s ^begun .j.checkpoints | cut -d ' ' -f 5; }
    start; until (($(parts | wc -l) == 2)); do sleep 0.1; done; stop
    before=($(parts)); now=(${before[@]})
    start; until ((now[0] != before[0] && now[1] != before[1])); do sleep 0.1; now=($(parts)); done; stop
    echo $((now[0] > before[0])) $((now[1] > before[1])))sh")
            .stdout_text == "1 1\n");
}

TEST_CASE("a failure on rank 0 ends the job and is reported once") {
  const ShellResult result = run_mpi_shell(R"(
    on 3 count 99; echo $?
    echo thesis >j; on 3 count 12 --journal j; echo $?; cat j
    on 2 --version | cut -c -11)");
  CHECK(result.stdout_text == "2\n2\nthesis\nnqueens-mpi\n");
  CHECK(result.stderr_text.contains("not 99"));
  CHECK(result.stderr_text.find("not 99") == result.stderr_text.rfind("not 99"));
}

TEST_CASE("the Slurm examples give the correct count in a mock Slurm environment") {
  CHECK(run_mpi_shell("examples=" NQUEENS_SOURCE_DIRECTORY R"(/examples
    export N=12 SHARDS=3 SLURM_CPUS_PER_TASK=2
    scontrol() { echo 'MaxArraySize = 2'; }
    # As with --export=NONE, a task has only the variables that Slurm sets.
    sbatch() {
      for i in $(seq 0 ${1#*0-}); do env -i SLURM_CPUS_PER_TASK=2 SLURM_ARRAY_TASK_ID=$i bash "${@:2}"; done
    }
    export -f scontrol sbatch
    bash $examples/job-array.sbatch >/dev/null
    nqueens merge q12; bash $examples/mpi-job.sbatch
    SYMMETRY=half-turn bash $examples/job-array.sbatch >/dev/null
    nqueens merge q12-half-turn; bash $examples/mpi-job.sbatch 12 half-turn
    grep -L -e --open-mode=append $(grep -l -e --requeue $examples/*.sbatch))")
            .stdout_text == "14200\n14200\n80\n80\n");
}

TEST_SUITE_END();

}  // namespace nqueens::test
