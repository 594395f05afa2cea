"""usage: time_calls.py OPERATION N [ROW COLUMN]...

Prints the time in seconds of one operation of the Python package, as time_calls.cpp does for C++.
"""

import sys
from collections.abc import Callable

from sweep import ESTIMATE_SAMPLE_COUNT, measure_call_seconds

import nqueens


def count_in_pure_python(n: int, queens: list[tuple[int, int]]) -> int:
    """The textbook bitmask search, as a baseline for small calls."""
    given_masks = {row: 1 << column for row, column in queens}

    def count_from(row: int, columns: int, rightward: int, leftward: int) -> int:
        if row == n:
            return 1
        total, free = 0, given_masks.get(row, (1 << n) - 1) & ~(columns | rightward | leftward)
        while queen := free & -free:
            free ^= queen
            total += count_from(
                row + 1, columns | queen, (rightward | queen) << 1, (leftward | queen) >> 1
            )
        return total

    return count_from(0, 0, 0, 0)


def main() -> None:
    operation = sys.argv[1]
    n, *coordinates = map(int, sys.argv[2:])
    queens = list(zip(coordinates[::2], coordinates[1::2], strict=True))
    solution = nqueens.find(n, queens=queens)
    assert solution is not None
    calls: dict[str, Callable[[], object]] = {
        "count": lambda: nqueens.count(n, queens=queens),
        "pure-python-count": lambda: count_in_pure_python(n, queens),
        "list": lambda: nqueens.solve(n, queens=queens),
        "find": lambda: nqueens.find(n, queens=queens),
        "sample": lambda: nqueens.sample(n, seed=0, queens=queens),
        "heatmap": lambda: nqueens.heatmap(n, queens=queens),
        "estimate": lambda: nqueens.estimate(
            n, samples=ESTIMATE_SAMPLE_COUNT, seed=0, queens=queens
        ),
        "verify": lambda: nqueens.verify(solution, queens=queens),
    }
    print(measure_call_seconds(calls[operation]))


if __name__ == "__main__":
    main()
