"""Running batches of work on every core, or in this process when there is too little to share."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any, TypeVar

from groundplan.model.errors import ExitCode, GroundplanError

T = TypeVar("T")
R = TypeVar("R")

# Each worker holds its own copy of the facts that it reads, and one process stores all results.
MAX_WORKERS = 8
_BATCHES_PER_WORKER = 2

_work: Callable[[Any], Any]


class WorkerDiedError(GroundplanError):
    exit_code = ExitCode.FAULT


def in_batches(weighted: Iterable[tuple[T, int]], limit: int) -> list[list[T]]:
    """Runs of neighbours, each of about the same weight."""
    batches: list[list[T]] = []
    load = limit
    for item, weight in weighted:
        if load >= limit:
            batches.append([])
            load = 0
        batches[-1].append(item)
        load += weight
    return batches


def workers_for(batches: Sequence[object]) -> int:
    """One means this process."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, MAX_WORKERS, len(batches) // _BATCHES_PER_WORKER))


def run_batches(work: Callable[[T], R], batches: Sequence[T], workers: int) -> Generator[R]:
    """Results in order of completion. Each worker keeps its own copy of `work` from batch to batch."""
    if workers == 1:
        yield from map(work, batches)
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    # A fork copies the locks that other threads hold, but not the threads that would release them.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    executor = ProcessPoolExecutor(workers, context, _start_worker, (work,))
    try:
        for future in as_completed(executor.submit(_run, one) for one in batches):
            yield future.result()
    except BrokenExecutor as error:
        raise WorkerDiedError("a worker process died, perhaps for lack of memory; index again.") from error
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(one: object) -> Any:
    return _work(one)
