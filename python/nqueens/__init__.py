"""Counts, lists and checks the solutions of the n-queens problem.

A solution is the column of the queen in each row. Rows and columns count from 0. `Keywords` selects
the solutions, and `Options` controls execution. A long call releases the GIL, and Ctrl-C stops it.
"""

import os
import re
import secrets
from collections.abc import Generator, Iterable, Sequence
from typing import Literal, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Mismatch, validate_range
from ._keywords import PATH_TYPES, Keywords, Options, Path, Shards, to_path_list
from ._results import Audited, Board, Estimate, Merged, Problem, Verdict, to_int32_array
from ._running import Call

__all__ = [
    "Audited",
    "Board",
    "Estimate",
    "Keywords",
    "Merged",
    "Mismatch",
    "Options",
    "Problem",
    "Verdict",
    "audit",
    "blocks",
    "count",
    "estimate",
    "find",
    "heatmap",
    "merge",
    "read_problem",
    "sample",
    "solve",
    "verify",
    "write",
]
__version__ = _core.version

_MAX_INT8_N = 128
# The number of columns that `verify` checks in a fraction of a millisecond.
_MAX_INLINE_COLUMNS = 2**14


def _resolve_seed(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else validate_range("the seed", seed, 0)


def _translate_options(message: str) -> str:
    """Replaces the command-line options in `message` with the equivalent Python keywords."""
    if "--" not in message:
        return message
    message = re.sub(r"--pairs (\w+)", r"pairs='\1'", message)
    message = message.replace("with --format", "with format=")
    return re.sub(r"--(base|header)\b(?: ([01]))?", lambda m: f"{m[1]}={m[2] or True}", message)


class _TranslateErrorOptions:
    """A context manager that applies `_translate_options` to the message of a ValueError."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, ValueError):
            raise ValueError(_translate_options(str(error))) from None


def _is_grids(array: NDArray[np.generic]) -> bool:
    """Detects 0-and-1 grids. For n > 1, the columns of a solution are never all 0 or 1."""
    is_square = array.ndim in (2, 3) and array.shape[-1] == array.shape[-2]
    if not is_square or array.size == 0 or (array.shape == (1, 1) and not array.any()):
        return False
    return bool(np.all((array == 0) | (array == 1)))


def _get_short_board(boards: object) -> Sequence[int] | None:
    """Returns the columns of `boards` if it is one small board that needs no conversion."""
    if isinstance(boards, np.ndarray) and boards.ndim == 1 and boards.size <= _MAX_INLINE_COLUMNS:
        boards = boards.tolist()
    if isinstance(boards, (list, tuple)) and len(boards) <= _MAX_INLINE_COLUMNS:
        return boards if _core.are_columns(boards) else None
    return None


def _split_rows(
    rows: NDArray[np.generic], flags: NDArray[np.bool_] | None
) -> Generator[tuple[NDArray[np.int32], NDArray[np.bool_] | None], None, None]:
    """Yields `rows` as int32 in chunks of bounded size, each with its slice of `flags`."""
    chunk_size = 1 + 2**18 // max(1, rows.shape[1])
    for offset in range(0, len(rows), chunk_size):
        part = slice(offset, offset + chunk_size)
        yield to_int32_array(rows[part]), None if flags is None else flags[part]


def count(n: int, **keywords: Unpack[Keywords]) -> int:
    """Returns the number of solutions, capped at `limit`; with `shard`, a partial sum."""
    return Call(n, keywords).search(_core.try_count, _core.count)


def solve(n: int, **keywords: Unpack[Keywords]) -> NDArray[np.signedinteger]:
    """Returns all solutions in lexicographic order, as an array of shape (solutions, n).

    The dtype is int8, or int32 for n > 128. Raises MemoryError if the array exceeds the memory
    limit; `blocks` uses bounded memory.
    """
    if n <= _MAX_INT8_N:
        return Call(n, keywords).search(_core.try_solve, _core.solve)
    # Joining the blocks copies them.
    remaining_bytes = max_bytes = (
        keywords.get("memory") or os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    ) // 4
    parts: list[NDArray[np.signedinteger]] = [np.empty((0, n), np.int32)]
    for block in blocks(n, **keywords):
        if (remaining_bytes := remaining_bytes - block.nbytes) < 0:
            raise MemoryError(
                f"the solutions for n = {n} exceed the memory limit of {max_bytes} bytes; "
                "iterate over blocks()"
            )
        parts.append(block)
    return np.concatenate(parts)


def blocks(
    n: int, **keywords: Unpack[Keywords]
) -> Generator[NDArray[np.signedinteger], None, None]:
    """Yields all solutions in bounded memory, in arrays like `solve`'s that the caller owns."""
    for block in Call(n, keywords).stream():
        yield (block if n <= _MAX_INT8_N else block.view(np.int32)).reshape(-1, n)


def find(n: int, *, seed: int | None = None, **keywords: Unpack[Keywords]) -> Board | None:
    """Returns one solution, or None if none exists. With `seed` it is random, but not uniform."""
    columns = Call(n, keywords, seed=seed).search(_core.try_find, _core.find)
    return columns.view(Board) if columns.size > 0 else None


def sample(
    n: int, count: int = 1, *, seed: int | None = None, **keywords: Unpack[Keywords]
) -> NDArray[np.int8]:
    """Returns independent, exactly uniform solutions of shape (count, n); (0, n) if none exists."""
    return Call(n, keywords).search(
        _core.try_sample, _core.sample, validate_range("count", count, 0), _resolve_seed(seed)
    )


def heatmap(n: int, **keywords: Unpack[Keywords]) -> NDArray[np.int64]:
    """Returns, for each square, the number of solutions with a queen on it.

    The dtype is object, with Python ints, if the sum of the counts overflows int64.
    """
    counts = Call(n, keywords).search(_core.try_heatmap, _core.heatmap)
    return np.array(counts, dtype=np.int64 if sum(counts) < 2**63 else object).reshape(n, n)


def estimate(
    n: int,
    *,
    seconds: float = 5,
    samples: int | None = None,
    seed: int | None = None,
    **keywords: Unpack[Keywords],
) -> Estimate:
    """Estimates the number of solutions, for n up to 2,048, from `samples` or else in `seconds`."""
    sample_count = 0 if samples is None else validate_range("samples", samples, 1)
    return Estimate(
        *Call(n, keywords).run(_core.estimate, seconds, sample_count, _resolve_seed(seed))
    )


def verify(
    boards: ArrayLike | Path | list[Path],
    *,
    n: int | None = None,
    complete: bool = False,
    each: bool = False,
    base: Literal[0, 1] | None = None,
    header: bool = False,
    by_column: bool = False,
    **keywords: Unpack[Keywords],
) -> Verdict:
    """Checks a solution, an array of them, or the boards in a file or a list of files.

    A board in an array is its columns, or a square grid with 1 for a queen and otherwise 0. With
    `each`, the verdict has a flag per board. With `complete`, each solution must occur
    exactly once. `base`, `header` and `by_column` resolve ambiguities in a file; `base` also
    applies to an array.
    """
    if not (each or complete or base) and (columns := _get_short_board(boards)):
        call = Call(len(columns) if n is None else n, keywords)
        return Verdict(*call.run_inline(_core.verify_board, columns))
    first = boards[0] if isinstance(boards, list) and boards else boards
    paths = to_path_list(cast("list[Path]", boards)) if isinstance(first, PATH_TYPES) else []
    rows = np.empty((0, 0)) if paths else np.asanyarray(boards)
    if rows.ndim < 2:
        rows = rows.reshape(1, -1)
    queens_per_row = None
    if _is_grids(rows):
        queens_per_row = rows.reshape(-1, rows.shape[-1], rows.shape[-1]).sum(axis=2)
        rows = np.where(queens_per_row == 1, rows.argmax(axis=-1).reshape(queens_per_row.shape), -1)
    if rows.ndim != 2 or (len(rows) > 0 and rows.size == 0):
        raise ValueError(f"expected one row of columns for each board, not the shape {rows.shape}")
    if queens_per_row is None and rows.size > 0:
        if base is None and rows.item(rows[0].argmax()) == rows.shape[1] and rows[0].min() == 1:
            raise ValueError(
                f"base is None, but the first board has columns from 1 to {rows.shape[1]}; "
                "pass base=1 or base=0"
            )
        rows = to_int32_array(rows) - 1 if base == 1 else rows
    if each and paths:
        raise ValueError("each=True requires an array: reading a file stops at an invalid board")
    flags = np.zeros(len(rows), np.bool_) if each else None
    board_size = rows.shape[1] if n is None else n
    with _TranslateErrorOptions():
        call = Call(board_size, keywords, base=base, header=header, by_column=by_column)
        if 0 < rows.size <= _MAX_INLINE_COLUMNS and not complete:
            result = call.run_inline(_core.verify, paths, [(to_int32_array(rows), flags)], False)
        else:
            result = call.run(_core.verify, paths, _split_rows(rows, flags), bool(complete))
    valid, board_size, board_count, error_message = result
    if queens_per_row is not None and error_message.endswith("off its edge"):
        board, row = np.argwhere(queens_per_row != 1)[0]
        error_message = (
            f"board {board + 1} has {int(queens_per_row[board, row])} queens in row {row + 1}"
        )
    return Verdict(valid, board_size, board_count, _translate_options(error_message), flags)


def write(
    boards: ArrayLike, path: Path, format: str | None = None, *, zero_based: bool = False
) -> None:
    """Writes a board or an array of boards to a file, as `-o` does on the command line.

    Without a `format`, the file's extension chooses one. An existing file is replaced only once
    everything is written, and a journal never is.
    """
    rows = to_int32_array(np.atleast_2d(boards))
    with _TranslateErrorOptions():
        Call(0, {}).run(_core.write, rows, path, format, bool(zero_based))


def read_problem(
    path: Path,
    *,
    n: int | None = None,
    base: Literal[0, 1] | None = None,
    header: bool = False,
    by_column: bool = False,
    pairs: Literal["queens", "blocks"] | None = None,
) -> Problem:
    """Reads a board with constraints, as `--board` does, for `count(**read_problem(path))`."""
    call = Call(n or 0, {}, base=base, header=header, by_column=by_column, pairs=pairs)
    with _TranslateErrorOptions():
        board_size, queens, blocked = _core.read_problem(path, call.core)
    return Problem(n=board_size, queens=queens, blocked=blocked)


def merge(
    journals: Path | Iterable[Path],
    *,
    unique: bool = False,
    output: Path | None = None,
    **options: Unpack[Options],
) -> Merged:
    """Sums the journals of one count, and writes the merged journal to `output` if it is given."""
    call = Call(0, options, Options, unique=unique)
    return Merged(
        *call.run(_core.merge, to_path_list(journals), [] if output is None else [output])
    )


def audit(
    journals: Path | Iterable[Path],
    *,
    sample: int = 16,
    seed: int | None = None,
    units: Iterable[int] = (),
    shard: Shards | None = None,
    **options: Unpack[Options],
) -> Audited:
    """Recomputes disputed units, `units` and a sample; a `journal` records that for `merge`."""
    unit_indices = [validate_range("a unit", unit, 0) for unit in units]
    sample_count = validate_range("sample", sample, 0)
    call = Call(0, options, Options, shard=shard)
    return Audited(
        *call.run(
            _core.audit, to_path_list(journals), sample_count, _resolve_seed(seed), unit_indices
        )
    )
