"""Time limits and progress reports for long solves."""

import math
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from ..checks import number_in

REPORT_EVERY = 10.0
"""Seconds between progress lines. A quicker solve prints nothing."""

GRACE = 2.0
"""Seconds past the limit that a compiled solver may take to hand back what it has."""


class Clock:
    """Counts down a time limit, and prints ``status`` to stderr while a solve drags on."""

    def __init__(self, task: str, time_limit: float) -> None:
        self.task = task
        self.status = "solving"
        self.limit = number_in(time_limit, "time_limit", 0, math.inf)
        self._start = self._reported = time.monotonic()

    def remaining(self) -> float:
        """Return the seconds left, and report progress if a report is due."""
        now = time.monotonic()
        if now - self._reported >= REPORT_EVERY:
            self._reported = now
            elapsed = f"{now - self._start:.0f} of {self.limit:g} s"
            print(f"{self.task}: {self.status} ({elapsed})", file=sys.stderr, flush=True)
        return max(0.0, self.limit - (now - self._start))

    def run(self, solve: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call a compiled solver while still reporting progress and answering Ctrl-C.

        Return None if time is already up, or if the solver overruns: HiGHS can miss a limit that
        passes while it is setting up. Compiled code does not hear an interrupt, so it gets a
        thread of its own, which runs on in the background if we stop waiting for it.
        """
        if not self.remaining():
            return None
        result: Future[Any] = Future()

        def work() -> None:
            try:
                result.set_result(solve(*args, **kwargs))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        while not wait([result], timeout=0.1).done:
            if not self.remaining() and time.monotonic() > self._start + self.limit + GRACE:
                return None
        return result.result()

    def expired(self, quantity: str, low: float, high: float) -> TimeoutError:
        """Return the error for a number that was not pinned down in time."""
        return TimeoutError(
            f"{quantity} is between {low:.8g} and {high:.8g}, and was not pinned down within "
            f"time_limit={self.limit:g} seconds. Raise the limit, or ask for the weighting, "
            "which is safe even when time runs out."
        )
