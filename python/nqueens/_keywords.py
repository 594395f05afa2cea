"""The keywords that all operations share. The extension module converts their values."""

import operator
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

Path = str | os.PathLike[str]
PATH_TYPES = (str, os.PathLike)
Shards = tuple[int | Iterable[int], int]


class Options(TypedDict, total=False):
    """Execution options. No option changes a result."""

    threads: int
    """The default is the number of CPUs available to the process."""
    engine: str
    simd: str
    """`engine` and `simd` take the same names as on the command line."""
    device: str
    """For a count or an audit: "auto" (the CPU), "cpu", "all", "cuda", or GPUs as "cuda:0,1"."""
    memory: int
    """The memory limit of a listing, in bytes."""
    timeout: float
    """The time in seconds after which the call raises TimeoutError."""
    progress: Callable[[int], object]
    """Receives the integer percent increment since its last call; suits `tqdm(total=100).update`.
    """
    check: bool
    """Whether to check the total modulo 8."""
    journal: Path | None
    """The file in which a count or an audit records its units, so that the same call resumes."""
    done: Path | Iterable[Path]
    """Other journals, whose finished units a count skips."""
    label: str
    """A name for this machine or job in the journal."""


class Keywords(Options, total=False):
    """Selects the solutions. A keyword that does not apply to an operation raises ValueError."""

    queens: Iterable[Iterable[int]]
    blocked: Iterable[Iterable[int]]
    """(row, column) pairs that must (`queens`) or must not (`blocked`) contain a queen."""
    unique: bool
    """Only the lexicographically smallest solution of each class under rotation and reflection."""
    symmetry: Literal["half-turn", "quarter-turn"] | None
    """Only the solutions that are invariant under this rotation."""
    row_set: int | None
    """Only the solutions whose queens on even squares are in these rows; bit r is row r."""
    shard: Shards | None
    """(i, k) is part i of k. A count also takes several, as in (range(1, 4), 4)."""
    skip: int
    limit: int | None
    """A list starts after `skip` solutions. A list or a count ends at the limit."""
    any_order: bool
    """A list may come in any order, which is several times faster."""


def to_path_list(paths: Path | Iterable[Path]) -> list[Path]:
    return [paths] if isinstance(paths, PATH_TYPES) else list(paths)


def normalize_collections(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Returns `keywords` with lists for the indices of `shard` and for the paths of `done`."""
    normalized = dict(keywords)
    if (shard := keywords.get("shard")) is not None:
        indices, shard_count = shard
        indices = indices if isinstance(indices, Iterable) else [indices]
        normalized["shard"] = ([operator.index(index) for index in indices], shard_count)
    if (done := keywords.get("done")) is not None:
        normalized["done"] = to_path_list(done)
    return normalized
