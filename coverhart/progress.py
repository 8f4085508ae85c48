"""A progress bar on standard error, once a run has proved to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_QUIET_SECONDS, _SECONDS_BETWEEN = 1.0, 0.1


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    due, bars = time.monotonic() + _QUIET_SECONDS, list[Any]()
    with ExitStack() as stack:

        def update(done: float) -> None:
            nonlocal due
            if time.monotonic() < due or not sys.stderr.isatty():
                return
            due = time.monotonic() + _SECONDS_BETWEEN
            if not bars:
                from rich.console import Console
                from rich.progress import Progress

                # It redraws only here, since a thread of its own would not be safe while workers are forked.
                bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, auto_refresh=False))
                bars.append((bar, bar.add_task(title, total=1)))
            bars[0][0].update(bars[0][1], completed=done, refresh=True)

        yield update
