"""The sections on counts of the solutions that are invariant under a half turn."""

import json
import os
import statistics
from concurrent.futures import ThreadPoolExecutor

import measure
from long_counts import format_interval
from tables import format_duration, format_significant, format_table


def time_engine(n: int, engine: str) -> float:
    """Returns the CPU seconds of one count. Every call uses the same CPU."""
    pinned = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0))), measure.PROGRAM]
    job = ["count", str(n), "--symmetry", "half-turn", "--engine", engine, "--json"]
    return float(json.loads(measure.run_and_capture_stdout(*pinned, *job))["core_seconds"])


def measure_engines() -> str:
    rows = []
    for n in range(25, 29):
        with ThreadPoolExecutor() as executor:
            orbits = executor.submit(time_engine, n, "orbits")
            split_times = [time_engine(n, "split") for _ in range(9)]
        split_seconds = statistics.median(split_times)
        ratio = format_significant(orbits.result() / split_seconds, 2)
        rows.append([n, format_duration(orbits.result()), format_duration(split_seconds), ratio])
    return format_table(["n", "`orbits`", "`split`", "ratio"], rows)


def measure_projections() -> str:
    rows = []
    for n in range(40, 45):
        job = ["count", str(n), "--symmetry", "half-turn", "--dry-run", "--seconds", "10", "--json"]
        plan = json.loads(measure.run_program(*job).output)
        hours = format_significant(plan["core_hours"], 2)
        rows.append([n, plan["samples"], hours, format_interval(plan, 1)])
    return format_table(["n", "samples", "core-hours", "interval"], rows)
