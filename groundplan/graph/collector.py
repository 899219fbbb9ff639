"""Keeping Python's garbage collector out of the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

_builds = count()


@contextmanager
def collector_paused() -> Iterator[None]:
    """A build makes millions of objects that stay alive, which the collector would walk again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_earlier_builds() -> None:
    """Call it as a build starts. Where the collector is off for good, a range of commits would pile up."""
    if next(_builds):
        gc.collect(0)
