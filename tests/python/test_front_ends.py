"""Seeded keyword combinations give the same result in C++, C, Python and the command line."""

import functools
import itertools
import json
import os
import subprocess
from pathlib import Path

import numpy as np

import nqueens

BUILD = Path(os.environ.get("NQUEENS_BUILD", Path(__file__).parents[2] / "build/check"))


def run_python(operation, n, keywords):
    functions = {
        "list": nqueens.solve,
        "sample": functools.partial(nqueens.sample, count=5, seed=3),
    }
    try:
        result = (functions.get(operation) or getattr(nqueens, operation))(n, **keywords)
    except ValueError:
        return None
    return [] if result is None else np.ravel(result).tolist()


def run_cli(operation, n, keywords):
    command = [BUILD / "nqueens", operation, str(n)]
    command += ["--count=5", "--seed=3"] if operation == "sample" else []
    for key, value in keywords.items():
        flag = {"queens": "queen", "blocked": "block"}.get(key, key.replace("_", "-"))
        if key in ("queens", "blocked"):
            value = f"{value[0][0] + 1},{value[0][1] + 1}"
        elif key in ("row_set", "shard"):
            value = f"{value:x}" if key == "row_set" else f"{value[0]}/{value[1]}"
        command.append(f"--{flag}" if value is True else f"--{flag}={value}")
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode == 2:
        return None
    tokens = process.stdout.split()[-1:] if operation == "count" else process.stdout.split()
    return [int(token) - (operation not in ("count", "heatmap")) for token in tokens]


def rotate_board(columns):
    return tuple(len(columns) - 1 - columns.index(row) for row in range(len(columns)))


@functools.cache
def list_all_solutions(n):
    boards = [()]
    for row in range(n):
        boards = [
            (*board, column)
            for board, column in itertools.product(boards, range(n))
            if all(abs(column - other) not in (0, row - index) for index, other in enumerate(board))
        ]
    return boards


def matches_keywords(board, keywords):
    rotations = list(
        itertools.accumulate(range(3), lambda last, _: rotate_board(last), initial=board)
    )
    rows = sum(1 << row for row, column in enumerate(board) if (row + column) % 2 == 0)
    return (
        (
            not keywords.get("unique")
            or board == min(rotations + [rotation[::-1] for rotation in rotations])
        )
        and board
        == rotations[{None: 0, "quarter-turn": 1, "half-turn": 2}[keywords.get("symmetry")]]
        and rows == keywords.get("row_set", rows)
        and all(board[row] == column for row, column in keywords.get("queens", []))
        and all(board[row] != column for row, column in keywords.get("blocked", []))
    )


def check_result(operation, n, keywords, result):
    matching = [board for board in list_all_solutions(n) if matches_keywords(board, keywords)]
    expected = matching[keywords.get("skip", 0) :][: keywords.get("limit")]
    boards = [tuple(result[index : index + n]) for index in range(0, len(result), n)]
    if operation in ("list", "find", "sample"):
        assert set(boards) <= set(matching)
    if "shard" in keywords:
        return
    if operation == "count":
        assert result == [len(expected)]
    elif operation == "heatmap":
        assert result == [sum(b[r] == c for b in expected) for r in range(n) for c in range(n)]
    elif operation == "list":
        assert len(set(boards)) == len(expected) if "any_order" in keywords else boards == expected
    else:
        assert bool(boards) == bool(expected)


def test_front_ends_match_reference_search():
    lines = subprocess.check_output([BUILD / "nqueens_combinations", "28", "1200"]).splitlines()
    accepted_count = 0
    for operation, n, keywords, cpp_result, c_result in map(json.loads, lines):
        results = [cpp_result, c_result, run_python(operation, n, keywords)]
        results.append(run_cli(operation, n, keywords))
        for result in results:
            assert (result is None) == (cpp_result is None), (operation, n, keywords)
            if result is not None:
                check_result(operation, n, keywords, result)
                assert result == cpp_result or "any_order" in keywords, (operation, n, keywords)
        accepted_count += cpp_result is not None
    assert accepted_count > len(lines) / 2


def test_shards_combine_to_unsharded_result():
    for keywords in ({"symmetry": "half-turn"}, {"blocked": [(2, 2)]}, {"row_set": 0x13D}):
        shards = [{**keywords, "shard": (index, 3)} for index in range(3)]
        unsharded = nqueens.solve(9, **keywords)
        assert sum(nqueens.count(9, **shard) for shard in shards) == len(unsharded)
        assert np.array_equal(np.concatenate([nqueens.solve(9, **s) for s in shards]), unsharded)
        assert np.array_equal(
            sum(nqueens.heatmap(9, **shard) for shard in shards), nqueens.heatmap(9, **keywords)
        )


def test_verify_each_and_write_arrays(tmp_path):
    boards = nqueens.solve(8).astype(np.int64)
    boards[3, 0] += 2**32
    boards[5] = boards[5, ::-1] * 0
    verdict = nqueens.verify(boards, each=True)
    assert not verdict and np.flatnonzero(~verdict.each).tolist() == [3, 5]
    assert nqueens.verify([2, 4, 1, 3], base=1) and not nqueens.verify([2, 4, 1, 3], base=0)
    nqueens.write(nqueens.solve(8), tmp_path / "all", "fen")
    assert nqueens.verify(tmp_path / "all", complete=True)


def test_large_boards_are_solved():
    columns = nqueens.find(300)
    solved = nqueens.solve(300, queens=list(enumerate(columns))[2:], limit=1)
    assert solved.dtype == np.int32 and nqueens.verify(solved).boards == 1


def test_an_audit_is_recorded(tmp_path):
    nqueens.count(12, journal=tmp_path / "count", label="here")
    first = nqueens.audit(tmp_path / "count", sample=3, units=[0], journal=tmp_path / "audit")
    assert first and first.runs_audited == 1
    assert nqueens.audit(tmp_path.iterdir(), sample=1).units_audited == first.units_audited >= 3
    assert sum(nqueens.merge(tmp_path.iterdir()).strata) == 14200
