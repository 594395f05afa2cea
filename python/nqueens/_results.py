"""The result types, other than numbers and arrays."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

MAX_SVG_N = 200


def to_int32_array(values: ArrayLike) -> NDArray[np.int32]:
    array = np.asarray(values)
    if array.size > 0 and array.dtype.kind not in "iu" and not np.all(array == np.floor(array)):
        raise ValueError(f"columns must be integers, not non-integral {array.dtype} values")
    # On a small array, argmin() and argmax() are several times faster than min() and max().
    if (
        array.size > 0
        and not np.can_cast(array.dtype, np.int32)
        and (array.item(array.argmin()) < -(2**31) or array.item(array.argmax()) >= 2**31)
    ):
        # Replace values outside int32, which could otherwise wrap around to a valid column.
        array = np.where((array < -(2**31)) | (array >= 2**31), 2**31 - 1, array)
    return np.ascontiguousarray(array, dtype=np.int32)


class Board(np.ndarray[tuple[int, ...], np.dtype[np.int32]]):
    """An array of the queen's column in each row, which a notebook shows as a picture."""

    def __new__(cls, columns: ArrayLike) -> "Board":
        return to_int32_array(columns).view(cls)

    def __array_wrap__(
        self, array: NDArray[Any], context: Any = None, return_scalar: bool = False, /
    ) -> Any:
        """Keeps the type Board only for a result of the same shape and a signed integer dtype."""
        if array.ndim == 0:
            return array[()]
        is_board = array.shape == self.shape and array.dtype.kind == "i"
        return array.view(Board if is_board else np.ndarray)

    def _repr_svg_(self) -> str | None:
        """Returns SVG, or None if the size exceeds MAX_SVG_N or the array is not a board."""
        if self.ndim != 1 or not 0 < self.size <= MAX_SVG_N:
            return None
        try:
            return _core.encode(to_int32_array([self]), "svg", False).decode()
        except ValueError:
            return None


class Problem(TypedDict):
    """A board with constraints, as the keywords of a search."""

    n: int
    queens: list[tuple[int, int]]
    blocked: list[tuple[int, int]]


@dataclass(frozen=True)
class Estimate:
    """The natural logarithm of an estimated count, or None if no sample reached a solution."""

    ln_count: float | None
    ln_error: float
    """The standard error of `ln_count`."""
    error_reliable: bool
    """False if a few samples carry nearly all the weight."""
    samples: int
    sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self.sentence


@dataclass(frozen=True)
class Verdict:
    """The result of `verify`. It is truthy if all boards are valid."""

    valid: bool
    n: int
    """0 if the boards have several sizes."""
    boards: int
    fault: str
    """The error message, with boards, rows and columns numbered from 1."""
    each: NDArray[np.bool_] | None = field(default=None, compare=False, repr=False)
    """Whether each board is valid; None unless `verify` was called with `each=True`."""

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True)
class Merged:
    """The result of `merge`: the combined state of a count's journals."""

    n: int
    count: int | None
    """None until the count is complete."""
    fraction: float
    core_seconds: float
    unfinished_shards: list[tuple[int, int]]
    strata: list[int]
    """Of a complete count, by k: the solutions with k queens on odd rows and odd columns."""
    gpu_seconds: float = 0.0
    """The time of the units that GPUs counted, which `core_seconds` excludes."""
    symmetry: str | None = None
    """The symmetry of the counted solutions, or None for a count of all solutions."""


@dataclass(frozen=True)
class Audited:
    """The result of `audit` and earlier audits. It is truthy if no record is wrong or disputed."""

    wrong: list[tuple[int, Path, int]]
    """The unit, journal and line of each wrong record."""
    disputed: list[int]
    units_audited: int
    runs: int
    runs_audited: int
    most_undetected: int
    """An error in more units than this would have been detected with probability 0.95."""

    def __bool__(self) -> bool:
        return not self.wrong and not self.disputed
