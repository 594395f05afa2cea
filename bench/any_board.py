"""Benchmarks constrained counts, heat maps, skips, samples and automatic engine selection."""

import statistics
from collections import defaultdict

import measure
from tables import format_duration, format_table

# The engine selection's constants were fitted to the boards with seeds below 400.
FIRST_SEED = 1_000_000
BOARD_COUNT = 500


def measure_engine_choice() -> str:
    program = str(measure.BUILD / "nqueens_engine_choice")
    runs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for line in measure.run_and_capture_stdout(
        program, str(FIRST_SEED), str(BOARD_COUNT)
    ).splitlines():
        *_, operation, automatic, best = line.split("\t")
        runs[operation].append((float(automatic), float(best)))
    rows = []
    for operation, times in runs.items():
        automatic_times, best_times = zip(*times, strict=True)
        worst = max(times, key=lambda pair: pair[0] / (3 * pair[1] + 0.02))
        rows.append(
            [
                f"`{operation}`",
                format_duration(statistics.median(best_times)),
                f"{sum(automatic_times) / sum(best_times):.2f}",
                f"{format_duration(worst[0])} for {format_duration(worst[1])}",
                sum(automatic > 3 * best + 0.02 for automatic, best in times),
            ]
        )
    header = ["question", "median of the best", "`auto` over the best, in all", "worst"]
    return format_table([*header, "over the bound"], rows)


def measure_operations() -> str:
    jobs = ["count {} --block 9,9", "count {} --queen 1,9", "heatmap {}"]
    jobs += ["sample {} --count 10000 --seed 1", "list {} --limit 1 --skip HALF"]
    board_sizes = range(18, 22)
    rows = [[f"`{job.format('N')}`"] for job in jobs]
    for n in board_sizes:
        baseline = measure.run_program("count", str(n), "-t", "1")
        for job, row in zip(jobs, rows, strict=True):
            if n == board_sizes[-1] and ("--queen" in job or "--skip" in job):
                row.append("")
                continue
            arguments = job.format(n).replace("HALF", str(int(baseline.output) // 2)).split()
            row.append(
                f"{measure.run_program(*arguments, '-t', '1').seconds / baseline.seconds:.1f}"
            )
    return format_table(["job", *(f"n = {n}" for n in board_sizes)], rows)
