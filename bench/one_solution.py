"""The sections on finding one solution."""

import itertools
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import measure
from tables import format_duration, format_table


def measure_min_seconds(job: str, run_count: int = 7) -> float:
    """Returns the minimum wall time of `run_count` single-threaded runs of `job`."""
    times = []
    for _ in range(run_count):
        start = time.perf_counter()
        command = [measure.PROGRAM, *job.split(), "-t", "1"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def find_slowest_single_constraint() -> str:
    """Returns the job with one --queen or --block that visits the most search nodes."""
    jobs = [
        f"find {n} {option} {row},{column}"
        for n in (48, 56, 64)
        for option in ("--queen", "--block")
        for row, column in itertools.product(range(1, n + 1), repeat=2)
    ]

    def count_nodes(job: str) -> int:
        report = measure.run_and_capture_stdout(measure.PROGRAM, *job.split(), "-t", "1", "--json")
        return int(json.loads(report)["nodes"])

    return max(jobs, key=count_nodes)


def write_half_filled_board(n: int, path: Path) -> None:
    columns = measure.run_program("find", str(n), "--seed", "1", "--zero-based").output.split()
    queens = [[row, int(columns[row])] for row in random.Random(n).sample(range(n), n // 2)]
    path.write_text(f"letting n = {n}\nletting init = {queens}\n")


def measure_find() -> str:
    def measure_row(label: str, job: str, n: int) -> list[str]:
        seconds, baseline = measure_min_seconds(job), measure_min_seconds(f"find {n}")
        return [
            label,
            format_duration(seconds),
            format_duration(baseline),
            f"{seconds / baseline:.1f}",
        ]

    slowest = find_slowest_single_constraint()
    rows = [
        measure_row(f"`{job}`", job, int(job.split()[1]))
        for job in (slowest, "find 3000000 --seed 1")
    ]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "board.param"
        for n in (1000, 1_000_000):
            write_half_filled_board(n, path)
            rows.append(measure_row(f"half filled, n = {n:,}", f"find --board {path}", n))
    return format_table(["job", "time", "`find N`", "ratio"], rows)


# For each shape: a predicate for blocked squares, with y and x in [-1, 1], and the sizes to test.
SHAPES: dict[str, tuple[Callable[[float, float, float], bool], tuple[float, ...]]] = {
    "centre": (lambda y, x, size: max(abs(y), abs(x)) < size, (0.44, 0.48, 0.5, 0.54)),
    "disc": (lambda y, x, size: y * y + x * x < size * size, (0.52, 0.58, 0.64, 0.7)),
    "one corner": (lambda y, x, size: max(y, x) < 2 * size - 1, (0.4, 0.43, 0.46, 0.49)),
    "four corners": (lambda y, x, size: min(abs(y), abs(x)) > 1 - 2 * size, (0.22, 0.24, 0.25)),
    "outside a band": (lambda y, x, size: abs(y - x) > 2 * size, (0.6, 0.54, 0.51, 0.49)),
    "a band": (lambda y, x, size: abs(y - x) < 2 * size, (0.12, 0.16, 0.2, 0.24)),
    "stripes": (lambda y, x, size: (y + 2 * x) * 10 % 1 < size, (0.2, 0.3, 0.4, 0.5)),
}
SHAPE_TIMEOUT_SECONDS = 5


def measure_shapes() -> str:
    rows = []
    for name, (is_blocked, sizes) in SHAPES.items():
        times: dict[int, list[float]] = {0: [], 1: [], 4: []}
        timed_out_boards = []
        for n, size in itertools.product((65, 100, 250, 1000), sizes):
            coordinates = [(2 * line + 1) / n - 1 for line in range(n)]
            grid = "\n".join(
                "".join(".x"[is_blocked(y, x, size)] for x in coordinates) for y in coordinates
            )
            command = [
                measure.PROGRAM,
                "find",
                "--board",
                "-",
                "--timeout",
                str(SHAPE_TIMEOUT_SECONDS),
            ]
            start = time.perf_counter()
            status = subprocess.run(command, input=grid, text=True, capture_output=True).returncode
            times[status].append(time.perf_counter() - start)
            if status == 4:
                timed_out_boards.append(f"{size} at n = {n}")
        slowest = format_duration(max(times[0] + times[1]))
        rows.append(
            [name, len(times[0]), len(times[1]), slowest, ", ".join(timed_out_boards) or "none"]
        )
    return format_table(["blocked", "solved", "impossible", "slowest of those", "unsettled"], rows)


def find_first_by_script(n: int) -> str:
    """Returns the lexicographically first solution, calling `find` once per candidate square."""
    columns: list[int] = []
    while len(columns) < n:
        for column in range(1, n + 1):
            queens = [f"--queen={r},{c}" for r, c in enumerate([*columns, column], 1)]
            command = [measure.PROGRAM, "find", str(n), *queens]
            if subprocess.run(command, capture_output=True).returncode == 0:
                columns.append(column)
                break
    return " ".join(map(str, columns))


def measure_first_solution() -> str:
    rows = []
    for n in (30, 32, *range(34, 44)):
        try:
            run = measure.run_program("list", str(n), "--limit", "1", "--timeout", "60")
        except subprocess.CalledProcessError:
            rows.append([str(n), "over 60 s", ""])
            continue
        start = time.perf_counter()
        if n <= 34 and find_first_by_script(n) != run.output:
            raise RuntimeError(f"the script and the list disagree for n = {n}")
        script = format_duration(time.perf_counter() - start) if n <= 34 else ""
        rows.append([str(n), format_duration(run.seconds), script])
    return format_table(["n", "`list N --limit 1`", "a script that calls `find`"], rows)
