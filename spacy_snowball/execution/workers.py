"""Map a function over shards: here, in a pool of processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Self, TypeVar

from ..errors import SnowballError, require_extra

Returned = TypeVar("Returned")

# Starting a worker costs about two seconds of importing spaCy, so a shorter job stays in this process.
SECONDS_WORTH_A_POOL = 8.0
# So few shards wait for each worker that the corpus is never in memory.
TASKS_IN_HAND = 2
MOST_ON_WINDOWS = 61


class Workers:
    """The processes that a job may use. None is started until a step is long enough to repay it."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        self._jobs = jobs or _usable_cores()
        if os.name == "nt":
            self._jobs = min(self._jobs, MOST_ON_WINDOWS)
        self._result: Callable[[Future], Any] = Future.result
        self._executor: Executor | None = None
        self._resources = ExitStack()
        if scheduler:
            self._executor, self._jobs, self._result = self._resources.enter_context(cluster(scheduler))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: Any) -> None:
        self._resources.__exit__(*raised)

    def expect(self, seconds: float) -> None:
        """Start the pool, if this much work would repay it. The first workers load spaCy while the caller goes on."""
        if self._executor is None and self._jobs > 1 and seconds >= SECONDS_WORTH_A_POOL:
            self._executor = ProcessPoolExecutor(self._jobs, multiprocessing.get_context("spawn"), _end_with_parent)
            self._resources.callback(self._executor.shutdown, cancel_futures=True)
            for _ in range(min(self._jobs, int(seconds))):
                self._executor.submit(_load_spacy)

    def map(
        self, function: Callable[..., Returned], tasks: Iterable[tuple[Any, ...]], seconds: float
    ) -> Iterator[Returned]:
        """Yield `function(*task)` for each task, in order. `seconds` is a rough guess of the work on one core."""
        self.expect(seconds)
        if self._executor is None:
            yield from (function(*task) for task in tasks)
            return
        running: deque[Future[Returned]] = deque()
        try:
            for task in tasks:
                # Dask would search bare arguments for tasks of its own.
                running.append(self._executor.submit(partial(function, *task)))
                if len(running) > TASKS_IN_HAND * self._jobs:
                    yield self._result(running.popleft())
            while running:
                yield self._result(running.popleft())
        except BrokenProcessPool as error:
            raise SnowballError(
                "A worker died. If memory ran out, run again with fewer --jobs. "
                'In a script, make this call under `if __name__ == "__main__":`.'
            ) from error


def _load_spacy() -> None:
    import_module("spacy")


def _end_with_parent() -> None:
    """Without this, the workers of a run that was killed would wait for ever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


SECONDS_FOR_A_SCHEDULER, SECONDS_FOR_A_WORKER = 10, 60
PACKAGE = __name__.partition(".")[0]


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int, Callable[[Future], Any]]]:
    """Yield an executor, how many tasks it runs at once, and a way to wait for one that does not last for ever."""
    require_extra("cluster", "--scheduler", "distributed")
    from distributed import Client, KilledWorker

    with ExitStack() as connection:
        try:
            client = connection.enter_context(Client(address, timeout=SECONDS_FOR_A_SCHEDULER))
            client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
        except (OSError, ValueError) as error:
            raise SnowballError(f"Found no Dask scheduler with workers at {address}: {error}") from error
        specs = {"the scheduler": client.run_on_scheduler(find_spec, PACKAGE), **client.run(find_spec, PACKAGE)}
        if lacking := [name for name, spec in specs.items() if spec is None]:
            raise SnowballError(f"Install spacy-snowball on the whole cluster. It is missing on {', '.join(lacking)}.")

        def result(future: Future) -> Any:
            # Dask gives a dead worker's tasks to another, and would wait for ever for one to come.
            while not wait([future], SECONDS_FOR_A_SCHEDULER).done:
                try:
                    client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
                except OSError as error:
                    raise SnowballError(
                        f"The cluster at {address} has no worker left. Start one, and run again to go on."
                    ) from error
            return future.result()

        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values()), result
        except (KilledWorker, CancelledError) as error:
            raise SnowballError(
                f"The cluster at {address} gave up on a shard. If its workers ran out of memory, give each more. "
                "Run again to go on from the cache."
            ) from error


# A run makes millions of objects that last, and hardly any cycles.
ALLOCATIONS_BETWEEN_COLLECTIONS, COLLECTIONS_BETWEEN_FULLER_ONES = 200_000, 100


@contextmanager
def seldom_collected() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS, COLLECTIONS_BETWEEN_FULLER_ONES)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Our matrices are small: on a busy machine, threads that wait for each other make a run many times slower."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> Any:
    import scipy.optimize  # noqa: F401 (only a library that is loaded can be limited)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
