"""The tables about listing."""

import measure
from tables import format_duration, format_significant, format_table


def run_list(arguments: str, repetitions: int = 1) -> measure.Run:
    runs = [
        measure.run_program("list", *arguments.split(), "-o", "/dev/null")
        for _ in range(repetitions)
    ]
    return min(runs, key=lambda run: run.seconds)


def measure_formats() -> str:
    times: dict[str, list[str]] = {}
    for timing in measure.run_benchmarks("formats", repetitions=3):
        times.setdefault(f"`{timing.format}`", []).append(format_duration(timing.seconds))
    return format_table(
        ["format", "in order", "in any order"], [[f, *row] for f, row in times.items()]
    )


def measure_full_lists() -> str:
    rows = []
    jobs = [(n, "") for n in (16, 17, 18)] + [(n, " --any-order") for n in range(16, 21)]
    for n, order in jobs:
        solution_count = int(measure.run_program("count", str(n)).output)
        serial, parallel = (
            run_list(f"{n}{order} -t {t}", repetitions=5 if n <= 17 else 1) for t in (1, 2)
        )
        time_per_solution = f"{format_significant(serial.seconds / solution_count * 1e9, 2)} ns"
        times = [
            format_duration(serial.seconds),
            time_per_solution,
            format_duration(parallel.seconds),
        ]
        speedup = f"{serial.seconds / parallel.seconds:.2f}"
        rows.append([f"`list {n}{order}`", *times, speedup, f"{parallel.peak_mib:.0f} MiB"])
    return format_table(
        ["job", "1 thread", "a solution", "2 threads", "speed-up", "peak memory"], rows
    )


def measure_visit() -> str:
    timings = measure.run_benchmarks("visit", repetitions=5)
    rows = [
        [
            f"{t.job} {t.n}",
            t.threads,
            format_duration(t.seconds),
            f"{t.seconds / timings[0].seconds:.1f}",
        ]
        for t in timings
    ]
    return format_table(["job", "threads", "time", "in counts"], rows)


def measure_memory() -> str:
    jobs = ["24 --limit 10", "32 --limit 1000", "24 --limit 2000000 --format leetcode"]
    jobs += ["17", "17 --memory 256M", "17 --memory 16M", "17 --engine dfs", "17 --unique"]
    jobs += ["17 --block 9,9", "17 --block 9,9 --any-order", "20 --limit 300000000"]
    jobs += ["32 --any-order --limit 1000", "25 --any-order --shard 777/1000000"]
    runs = {job: run_list(job) for job in jobs}
    rows = [
        [f"`list {job}`", format_duration(run.seconds), f"{run.peak_mib:.0f} MiB"]
        for job, run in runs.items()
    ]
    return format_table(["job", "time", "peak memory"], rows)
