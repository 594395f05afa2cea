"""The sections on constraints, find and verify."""

import itertools
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import measure
from tables import format_duration, format_table

SATISFIABLE, UNSATISFIABLE, TIMED_OUT = 10, 20, 124
DIAGONAL_FILE_COUNT = 100


def measure_constraints() -> str:
    jobs = ["count 17 --engine dfs", "count 17 --queen 9,9", "count 17 --block 9,9"]
    jobs += ["count 17 --queen 9,9 --engine fail-first", "find 64 --queen 32,32"]
    best = {job: min(measure.run_program(*job.split()).seconds for _ in range(3)) for job in jobs}
    return format_table(
        ["job", "time"], [[f"`{job}`", format_duration(elapsed)] for job, elapsed in best.items()]
    )


def measure_files() -> str:
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "boards"
        lists = [f"list 15 --format {name}" for name in ("columns", "binary", "board")]
        lists.append("list 16 --any-order")
        for job in ("find 100000000", *lists):
            write_run = measure.run_program(*job.split(), "-o", str(path))
            verify_run = measure.run_program(
                "verify", str(path), *(["--complete"] if "list" in job else [])
            )
            runs = (
                f"{format_duration(r.seconds)}, {r.peak_mib:,.0f} MiB"
                for r in (write_run, verify_run)
            )
            rows.append([f"`{job}`", f"{path.stat().st_size / 1e6:.0f} MB", *runs])
    return format_table(["job", "file", "writing it", "verifying it"], rows)


Board = list[int]


def draw_rows(board: Board, queen: str = "Q", empty: str = ".") -> list[str]:
    return [empty * (column - 1) + queen + empty * (len(board) - column) for column in board]


def format_fen(board: Board) -> str:
    return "/".join(f"{column - 1 or ''}Q{len(board) - column or ''}" for column in board)


def join_columns(board: Board, separator: str) -> str:
    return separator.join(map(str, board))


def format_lines(format_board: Callable[[Board], str]) -> Callable[[list[Board]], str]:
    return lambda boards: "".join(format_board(board) + "\n" for board in boards)


def format_table_file(boards: list[Board]) -> str:
    header = ",".join(["id", *(f"row{row}" for row in range(1, len(boards[0]) + 1))])
    records = (f"{index},{join_columns(board, ',')}\n" for index, board in enumerate(boards))
    return header + "\n" + "".join(records)


def format_square_objects(boards: list[Board]) -> str:
    """Returns a single large board with as many queens as all of `boards` have."""
    columns = measure.run_program("find", str(sum(map(len, boards)))).output.split()
    squares = [{"row": row, "col": int(column)} for row, column in enumerate(columns, 1)]
    return json.dumps({"queens": squares})


READER_FORMS: dict[str, Callable[[list[Board]], str]] = {
    "columns": format_lines(lambda board: join_columns(board, " ")),
    "labelled lists": format_lines(lambda board: f"Solution: {board}"),
    "table with an index": format_table_file,
    "grids": format_lines(lambda board: "\n".join(draw_rows(board)) + "\n"),
    "Unicode grids": format_lines(lambda board: "\n".join(draw_rows(board, "♛", "·")) + "\n"),
    "pairs": format_lines(lambda board: str(list(enumerate(board, 1)))),
    "facts": format_lines(
        lambda board: " ".join(f"queen({row},{column})." for row, column in enumerate(board, 1))
    ),
    "FEN": format_lines(format_fen),
    "LeetCode": lambda boards: json.dumps(list(map(draw_rows, boards)), separators=(",", ":")),
    "JSON object per line": format_lines(
        lambda board: json.dumps({"n": len(board), "solution": board})
    ),
    "JSON list of solutions": lambda boards: json.dumps({"solutions": boards}),
    "JSON row and col objects": format_square_objects,
}


def measure_reader() -> str:
    """Times `verify` on each form at two sizes. A linear reader has the same speed at both."""
    listing = measure.run_program("list", "14", "--limit", "100000").output
    boards = [list(map(int, line.split())) for line in listing.splitlines()]
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "boards"
        for name, format_boards in READER_FORMS.items():
            speeds = []
            for board_count in (len(boards) // 10, len(boards)):
                path.write_text(format_boards(boards[:board_count]), encoding="utf-8")
                seconds = min(measure.run_program("verify", str(path)).seconds for _ in range(3))
                speeds.append(f"{path.stat().st_size / 1e6 / seconds:.0f} MB/s")
            rows.append([name, *speeds])
    return format_table(["form", "10,000 boards", "100,000 boards"], rows)


def to_cnf(instance: Path) -> tuple[int, str]:
    """Returns n and the DIMACS CNF of `instance`, with one variable per unblocked square.

    Each row and column has exactly one queen, and each diagonal at most one.
    """
    n, *pairs = map(int, re.findall(r"\d+", instance.read_text()))
    blocked = set(zip(pairs[::2], pairs[1::2], strict=False))
    squares = [
        square for square in itertools.product(range(1, n + 1), repeat=2) if square not in blocked
    ]
    lines: dict[tuple[str, int], list[int]] = defaultdict(list)
    for variable, (r, c) in enumerate(squares, 1):
        for line in (("row", r), ("column", c), ("rising", r + c), ("falling", r - c)):
            lines[line].append(variable)
    clauses = [lines[kind, index] for kind in ("row", "column") for index in range(1, n + 1)]
    clauses += [[-a, -b] for line in lines.values() for a, b in itertools.combinations(line, 2)]
    text = "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses)
    return n, f"p cnf {len(squares)} {len(clauses)}\n{text}"


def time_command(command: list[str], text: str = "") -> tuple[float, int]:
    start = time.perf_counter()
    status = subprocess.run(command, input=text, text=True, capture_output=True).returncode
    return time.perf_counter() - start, status


def format_sum_and_max(seconds: Sequence[float]) -> str:
    return f"{format_duration(sum(seconds))} ({format_duration(max(seconds))})"


def measure_diagonals(directory: Path) -> str:
    """Times `find` on every prefix of the excluded diagonals of each file in `directory`."""
    rows = []
    for n in range(18, 22):
        seconds = []
        for path in sorted(directory.glob(f"**/diag-{n}-*.param"))[:DIAGONAL_FILE_COUNT]:
            excluded = json.loads(path.read_text().split("=")[-1])
            for count in range(1, len(excluded) + 1):
                command = [measure.PROGRAM, "find", "--board", "-", "-t", "1", "--json"]
                text = f"n = {n}\ndiags = {excluded[:count]}\n"
                process = subprocess.run(command, input=text, text=True, capture_output=True)
                seconds.append(json.loads(process.stdout)["seconds"])
        rows.append(
            [
                n,
                len(seconds),
                format_duration(statistics.mean(seconds)),
                format_duration(max(seconds)),
            ]
        )
    return format_table(["n", "instances", "mean", "longest"], rows)


def measure_instances(directory: Path) -> str:
    seconds: dict[str, list[list[float]]] = defaultdict(list)
    unfinished: Counter[str] = Counter()
    for instance in sorted(directory.glob("blockedqueens.*.param")):
        n, cnf = to_cnf(instance)
        find = [measure.PROGRAM, "find", "--board", str(instance)]
        solve = ["timeout", "30", "cadical", "-q"]
        runs = [time_command(find), time_command([*find, "-t", "1"]), time_command(solve, cnf)]
        find_status, serial_status, solver_status = (status for _, status in runs)
        if solver_status == TIMED_OUT:
            unfinished.update([str(n), "all"])
        elif find_status != serial_status or (find_status, solver_status) not in (
            (0, SATISFIABLE),
            (1, UNSATISFIABLE),
        ):
            raise RuntimeError(f"the exit statuses of find and cadical disagree on {instance}")
        seconds[str(n)].append([elapsed for elapsed, _ in runs])
    seconds["all"] = [times for group in seconds.values() for times in group]
    rows = [
        [n, len(group), *map(format_sum_and_max, zip(*group, strict=False)), unfinished[n]]
        for n, group in seconds.items()
    ]
    solver = "CaDiCaL " + measure.run_and_capture_stdout("dpkg-query", "-Wf${Version}", "cadical")
    header = ["n", "instances", "`find`, all CPUs", "`find`, one thread", solver, "unfinished"]
    return format_table(header, rows)
