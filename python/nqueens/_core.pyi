from collections.abc import Callable, Sequence
from os import PathLike

import numpy as np
from numpy.typing import NDArray

_Path = str | PathLike[str]
_Pair = tuple[int, int]
_Solutions = NDArray[np.uint8]

version: str

class Mismatch(RuntimeError): ...

class Call:
    def __init__(self, threads: int, engine: str, simd: str, memory_limit: int, /) -> None: ...
    def stop(self) -> None: ...
    @property
    def fraction(self) -> float: ...

class Question:
    def __init__(
        self,
        n: int,
        queens: Sequence[_Pair],
        blocked: Sequence[_Pair],
        unique: bool,
        symmetry: str | None,
        shard: _Pair | None,
        /,
    ) -> None: ...

class Verifier:
    def __init__(self, question: Question, complete: bool, call: Call, /) -> None: ...
    def add_file(self, path: _Path, /) -> None: ...
    def add_rows(self, rows: NDArray[np.int64], /) -> None: ...
    def verdict(self) -> tuple[bool, int, int, str]: ...

def count(
    question: Question,
    limit: int | None,
    journal: _Path | None,
    done: Sequence[_Path],
    call: Call,
    /,
) -> int: ...
def solve(question: Question, call: Call, /) -> _Solutions: ...
def visit_blocks(
    question: Question,
    any_order: bool,
    skip: str,
    take: Callable[[_Solutions], None],
    call: Call,
    /,
) -> None: ...
def find(question: Question, seed: int | None, call: Call, /) -> NDArray[np.int32] | None: ...
def sample(question: Question, size: int, seed: int, call: Call, /) -> _Solutions: ...
def heatmap(question: Question, call: Call, /) -> NDArray[np.uint64]: ...
def estimate(
    question: Question, seconds: float, samples: int, seed: int, call: Call, /
) -> tuple[float | None, float, bool, int, str]: ...
def picture(rows: NDArray[np.int64], /) -> str: ...
def merge(
    journals: Sequence[_Path], unique: bool, output: _Path | None, call: Call, /
) -> tuple[int, int | None, float, float, list[_Pair]]: ...
def end_threads() -> bool: ...
