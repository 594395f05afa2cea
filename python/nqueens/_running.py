"""Runs a short call on the calling thread, and a long call on a background thread.

During a long call, the calling thread handles Ctrl-C and progress.
"""

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from typing import Any, TypeVar, TypeVarTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._keywords import Keywords, normalize_collections

POLL_SECONDS = 0.05

Result = TypeVar("Result")
Values = TypeVarTuple("Values")


class Call:
    """One library call. `keywords` must be keys of `schema`; `extra` is function-specific."""

    def __init__(
        self, n: int, keywords: Mapping[str, Any], schema: type = Keywords, **extra: Any
    ) -> None:
        if not keywords.keys() <= schema.__annotations__.keys():
            unknown = keywords.keys() - schema.__annotations__
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        values = {**keywords, **extra}
        if "shard" in values or "done" in values:
            values = normalize_collections(values)
        self.core = _core.Call(n, values)
        self._progress = keywords.get("progress")
        self._percent = 0

    def search(
        self,
        try_function: Callable[[*Values, _core.Call], Result | None],
        function: Callable[[*Values, _core.Call], Result],
        *arguments: *Values,
    ) -> Result:
        """Runs `try_function` on this thread, and then `function` if that returns None."""
        result = self.run_inline(try_function, *arguments)
        return self.run(function, *arguments) if result is None else result

    def run_inline(
        self, function: Callable[[*Values, _core.Call], Result], *arguments: *Values
    ) -> Result:
        """Runs `function`, which must be short, on this thread. It returns None if unfinished."""
        result = function(*arguments, self.core)
        if self._progress is not None and result is not None:
            self._report_progress(1)
        return result

    def run(self, function: Callable[[*Values, _core.Call], Result], *arguments: *Values) -> Result:
        """Runs `function` on a background thread."""
        results: list[Result] = []
        errors: list[BaseException] = []
        has_ended = threading.Event()

        def store_outcome() -> None:
            try:
                results.append(function(*arguments, self.core))
            except BaseException as error:
                errors.append(error)
            has_ended.set()

        self._thread = threading.Thread(target=store_outcome, daemon=True)
        with closing(self):
            _active_calls.add(self)
            self._thread.start()
            while not has_ended.wait(POLL_SECONDS):
                self._report_progress(self.core.fraction)
        if errors:
            raise errors.pop()
        self._report_progress(1)
        return results.pop()

    def close(self) -> None:
        self.core.stop()
        if self._thread.is_alive():
            self._thread.join()

    def stream(self) -> Generator[NDArray[np.int8], None, None]:
        with closing(_core.Blocks(self.core)) as blocks:
            _active_calls.add(blocks)
            while (block := blocks.next(POLL_SECONDS)) is not None:
                self._report_progress(self.core.fraction)
                if block.size > 0:
                    yield block
        self._report_progress(1)

    def _report_progress(self, fraction: float) -> None:
        previous_percent, self._percent = self._percent, int(100 * fraction)
        if self._progress is not None:
            self._progress(self._percent - previous_percent)


_active_calls: weakref.WeakSet[Call | _core.Blocks] = weakref.WeakSet()


@atexit.register
def _stop_all() -> None:
    """Stops the active calls, as the library's threads must not outlive the interpreter."""
    for call in list(_active_calls):
        call.close()


os.register_at_fork(before=_core.join_worker_threads, after_in_child=_active_calls.clear)
