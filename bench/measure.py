"""Runs the built programs and measures their run time and peak memory."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("NQUEENS_BUILD", ROOT / "build" / "check"))
PROGRAM = str(BUILD / "nqueens")


@dataclass(frozen=True)
class Timing:
    """One Google Benchmark result."""

    job: str
    engine: str
    n: int
    simd: str
    threads: int
    format: str
    seconds: float


@dataclass(frozen=True)
class Run:
    """One run of the program."""

    output: str
    seconds: float
    peak_mib: float


def run_and_capture_stdout(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def get_info(key: str) -> str:
    return dict(line.split(": ") for line in run_and_capture_stdout(PROGRAM, "info").splitlines())[
        key
    ]


def run_benchmarks(group: str, repetitions: int) -> list[Timing]:
    """Returns the minimum time of each benchmark in `group`, as system load only adds time."""
    report = run_and_capture_stdout(
        str(BUILD / "nqueens_bench"),
        f"--benchmark_filter=^{group}/",
        f"--benchmark_repetitions={repetitions}",
        "--benchmark_min_time=0.2",
        "--benchmark_format=json",
    )
    best: dict[str, Timing] = {}
    for result in json.loads(report)["benchmarks"]:
        if result["run_type"] != "iteration":
            continue
        name = result["run_name"]
        _, job, engine, n, simd, threads, file_format, *_ = name.split("/")
        seconds = result["real_time"] / 1e9
        timing = Timing(job, engine, int(n), simd, int(threads), file_format, seconds)
        best[name] = min(timing, best.get(name, timing), key=lambda candidate: candidate.seconds)
    return list(best.values())


def run_program(*arguments: str, timeout: float = 0) -> Run:
    """Raises CalledProcessError on failure, or after `timeout` seconds unless `timeout` is 0."""
    timeout_prefix = ["timeout", str(timeout)] if timeout else []
    start = time.perf_counter()
    # GNU time, because a child of this process would inherit its peak memory.
    process = subprocess.run(
        [*timeout_prefix, "/usr/bin/time", "-f", "%M", PROGRAM, *arguments],
        check=True,
        capture_output=True,
        text=True,
    )
    peak_kib = int(process.stderr.split()[-1])
    return Run(process.stdout.strip(), time.perf_counter() - start, peak_kib / 1024)


def time_concurrent_processes(process_count: int, arguments: list[str]) -> float:
    """Returns the wall time of `process_count` concurrent processes, divided by their number."""
    start = time.perf_counter()
    processes = [
        subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL)
        for _ in range(process_count)
    ]
    for process in processes:
        if process.wait() != 0:
            raise subprocess.CalledProcessError(process.returncode, process.args)
    return (time.perf_counter() - start) / process_count
