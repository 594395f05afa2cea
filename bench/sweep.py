"""The table of every operation through every interface."""

import math
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import measure
from tables import format_significant, format_table

# Must equal estimate_sample_count in time_calls.cpp.
ESTIMATE_SAMPLE_COUNT = 10_000
SMALL_SIZES = (4, 8, 12)
# Each operation's large n, without and with given queens.
LARGE_SIZES = {
    "count": (17, 20),
    "list": (15, 19),
    "find": (100_000, 100_000),
    "sample": (16, 19),
    "heatmap": (16, 19),
    "estimate": (100, 100),
    "verify": (100_000, 100_000),
}


def measure_call_seconds(call: Callable[[], object]) -> float:
    """Returns the time per call of the fastest batch, as the function in time_calls.cpp does."""
    deadline = time.perf_counter() + 0.06
    min_seconds, batch_count, batch_size = math.inf, 0, 1
    while batch_count < 3 or time.perf_counter() < deadline:
        seconds = timeit.timeit(call, number=batch_size)
        min_seconds = min(min_seconds, seconds / batch_size)
        batch_count += 1
        batch_size *= 2 if seconds < 1e-3 else 1
    return min_seconds


def measure_program(
    operation: str, n: int, queens: list[tuple[int, int]], solution: list[int]
) -> float:
    with tempfile.TemporaryDirectory() as directory:
        board_path = Path(directory) / "board.txt"
        board_path.write_text(" ".join(str(column + 1) for column in solution))
        command = [measure.PROGRAM, operation, str(board_path if operation == "verify" else n)]
        command += [f"--queen={row + 1},{column + 1}" for row, column in queens]
        command += {
            "sample": ["--seed=0"],
            "estimate": ["--seed=0", f"--samples={ESTIMATE_SAMPLE_COUNT}"],
        }.get(operation, [])
        return measure_call_seconds(
            lambda: subprocess.run(
                command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        )


def make_board(n: int, queen_count: int) -> tuple[list[tuple[int, int]], list[int]]:
    """Returns up to three given queens, and a solution that contains them."""
    output = measure.run_and_capture_stdout(measure.PROGRAM, "find", str(n), "--format=columns")
    solution = [int(column) - 1 for column in output.split()]
    return [(row, solution[row]) for row in (0, n // 2 - 1, n - 2)[:queen_count]], solution


def format_arguments(operation: str, n: int, queens: list[tuple[int, int]]) -> list[str]:
    return [operation, str(n), *(str(index) for queen in queens for index in queen)]


def measure_python(python: str, arguments: list[str]) -> float:
    script = Path(__file__).with_name("time_calls.py")
    return float(measure.run_and_capture_stdout(python, str(script), *arguments))


def measure_row(operation: str, n: int, queen_count: int, python: str) -> list[object]:
    queens, solution = make_board(n, queen_count)
    arguments = format_arguments(operation, n, queens)
    output = measure.run_and_capture_stdout(str(measure.BUILD / "nqueens_time_calls"), *arguments)
    seconds = {name: float(value) for name, value in map(str.split, output.splitlines())}
    cpp_seconds = seconds.pop("C++")
    times = [
        measure_program(operation, n, queens, solution),
        seconds.pop("C"),
        cpp_seconds,
        measure_python(python, arguments),
    ]
    comparison = ["", ""]
    if seconds:
        engine = min(seconds, key=seconds.__getitem__)
        comparison = [f"`{engine}`", format_significant(cpp_seconds / seconds[engine], 2)]
    microseconds = (format_significant(value * 1e6) for value in times)
    return [f"`{operation}`", f"{n:,}", queen_count, *microseconds, *comparison]


def measure_sweep(python: str) -> str:
    """`python` is an interpreter that can import nqueens."""
    rows = []
    for operation, (empty_size, constrained_size) in LARGE_SIZES.items():
        rows += [measure_row(operation, n, 0, python) for n in (*SMALL_SIZES, empty_size)]
        rows += [
            measure_row(operation, n, 1 if n == 4 else 3, python)
            for n in (*SMALL_SIZES, constrained_size)
        ]
    header = ["operation", "n", "given queens", "command line", "C", "C++", "Python"]
    arguments = format_arguments("pure-python-count", 8, make_board(8, 3)[0])
    baseline = format_significant(measure_python(python, arguments) * 1e6)
    return (
        f"{format_table([*header, 'best engine', 'ratio'], rows)}\n\n"
        f"A bitmask solver in pure Python counts n = 8 with the same three queens in {baseline} "
        "microseconds."
    )
