"""The sections on journals, shards and clusters."""

import heapq
import itertools
import json
import statistics
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import measure
from tables import format_duration, format_significant, format_table

# The simulation's assumed service time per request on rank 0, and network round-trip time.
SERVICE_SECONDS = 20e-6
ROUND_TRIP_SECONDS = 300e-6


def count_with_journal(*arguments: str) -> tuple[measure.Run, list[float]]:
    """Counts with a new journal. Returns the run, and the CPU seconds of each unit by index."""
    # Use the build directory: the temporary directory may be a tmpfs, where fsync has no cost.
    with tempfile.TemporaryDirectory(dir=measure.BUILD) as directory:
        path = Path(directory) / "journal"
        run = measure.run_program("count", *arguments, "--journal", str(path))
        units = [line.split() for line in path.read_text().splitlines() if line.startswith("unit")]
    return run, [int(unit[3]) / 1e6 for unit in sorted(units, key=lambda unit: int(unit[1]))]


def format_interval(plan: dict[str, float], scale: float) -> str:
    return " to ".join(
        format_significant(plan[f"{end}_core_hours"] * scale, 2) for end in ("least", "most")
    )


def measure_calibration(largest: int) -> str:
    rows = []
    for n in range(20, largest + 1):
        plan = json.loads(measure.run_program("count", str(n), "--dry-run", "--json").output)
        run = measure.run_program("count", str(n), "--json")
        actual = json.loads(run.output)
        projected = plan["core_hours"] * 3600
        memory = (plan["bytes_per_thread"] * actual["threads"] + plan["shared_bytes"]) / 2**20
        times = [
            format_significant(projected),
            format_interval(plan, 3600),
            format_significant(actual["core_seconds"]),
        ]
        ratio = f"{projected / actual['core_seconds']:.2f}"
        rows.append([n, *times, ratio, f"{memory:.0f} MiB", f"{run.peak_mib:.0f} MiB"])
    header = ["n", "projected", "interval", "real", "ratio", "projected memory", "real peak"]
    return format_table(header, rows)


def measure_projections() -> str:
    rows = []
    for n in range(24, 33):
        run = measure.run_program("count", str(n), "--dry-run", "--seconds", "20", "--json")
        plan = json.loads(run.output)
        hours = [format_significant(plan["core_hours"], 2), format_interval(plan, 1)]
        memory = f"{plan['bytes_per_thread'] / 2**20:.0f} MiB"
        rows.append(
            [n, plan["samples"], *hours, memory, format_duration(plan["longest_step_seconds"])]
        )
    return format_table(
        ["n", "samples", "core-hours", "interval", "a thread", "longest step"], rows
    )


def measure_journal() -> str:
    rounds = [(measure.run_program("count", "20"), *count_with_journal("20")) for _ in range(5)]
    threads = int(measure.get_info("threads"))
    slowdowns = [journaled.seconds / baseline.seconds for baseline, journaled, _ in rounds]
    idle_fractions = [1 - sum(units) / threads / run.seconds for _, run, units in rounds]
    row = [
        "`count 20`",
        format_duration(statistics.median(baseline.seconds for baseline, _, _ in rounds)),
        format_duration(statistics.median(journaled.seconds for _, journaled, _ in rounds)),
        f"{statistics.median(slowdowns):.3f}",
        f"{statistics.median(idle_fractions):.1%}",
    ]
    return format_table(["job", "without", "with a journal", "ratio", "time outside units"], [row])


def measure_shards() -> str:
    count = 16
    jobs = [("20", "--shard", f"{index}/{count}", "-t", "1") for index in range(count)]
    # Run the shards concurrently, so that variations in system load affect them equally.
    with ThreadPoolExecutor(count) as pool:
        rounds = [
            list(pool.map(lambda job: sum(count_with_journal(*job)[1]), jobs)) for _ in range(3)
        ]
    times = [statistics.mean(runs) for runs in zip(*rounds, strict=False)]
    mean = statistics.mean(times)
    row = [
        count,
        format_duration(sum(times)),
        f"{min(times) / mean:.3f}",
        f"{max(times) / mean:.3f}",
    ]
    return format_table(["shards", "all together", "lightest / mean", "heaviest / mean"], [row])


def measure_merge() -> str:
    units, total, file_count = 2_447_459, 28_898_919_943_828_158_328, 1024
    header = f"nqueens-journal 1 n=29 units=colour-split-1:{units}"
    start = zlib.crc32(header.encode())
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory) / f"{index}.journal" for index in range(file_count)]
        for index, path in enumerate(paths):
            unit_indices = range(index, units, file_count)
            records = (f"unit {unit} {(total + unit) // units} 99000000" for unit in unit_indices)
            lines = (f"{text} {zlib.crc32(text.encode(), start):08x}\n" for text in records)
            path.write_text(f"{header} {start:08x}\n" + "".join(lines))
        size = sum(path.stat().st_size for path in paths)
        run = measure.run_program("merge", *map(str, paths))
    row = [f"{file_count:,}", f"{units:,}", f"{size / 1e6:.0f} MB", format_duration(run.seconds)]
    return format_table(
        ["journals", "units", "size", "time", "peak memory"], [[*row, f"{run.peak_mib:.0f} MiB"]]
    )


def simulate_efficiency(costs: list[float], cores: int) -> float:
    """Returns the parallel efficiency when rank 0 serially assigns units to idle cores."""
    core_idle_times = [0.0] * cores
    leader_idle_time = 0.0
    for cost in costs:
        leader_idle_time = max(leader_idle_time, core_idle_times[0]) + SERVICE_SECONDS
        heapq.heapreplace(core_idle_times, leader_idle_time + ROUND_TRIP_SECONDS + cost)
    return sum(costs) / cores / max(core_idle_times)


def simulate_cluster() -> str:
    cores = (64, 1024, 16384)
    rows = []
    for n, stride in ((21, 1), (24, 223), (26, 2749), (28, 104_831)):
        run, measured = count_with_journal(str(n), "--shard", f"0/{stride}")
        costs = list(itertools.chain.from_iterable([cost] * stride for cost in measured))
        rows.append(
            [
                n,
                f"{len(measured):,}",
                format_duration(statistics.mean(measured)),
                format_duration(max(measured)),
                f"{run.peak_mib:,.0f} MiB",
                *(
                    f"{format_significant(100 * simulate_efficiency(costs, count), 3)}%"
                    for count in cores
                ),
            ]
        )
    header = ["n", "units measured", "mean", "longest", "peak memory"]
    return format_table([*header, *(f"{count:,} cores" for count in cores)], rows)
