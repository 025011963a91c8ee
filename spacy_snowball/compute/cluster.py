"""Borrow the workers of a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import ExitStack, contextmanager

from ..errors import SnowballError

SECONDS_FOR_A_SCHEDULER, SECONDS_FOR_A_WORKER = 10, 60


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield an executor, and how many tasks it runs at once. Dask itself gives a dead worker's tasks to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise SnowballError("--scheduler needs Dask. Install spacy-snowball with its [cluster] extra.") from error
    with ExitStack() as connection:
        try:
            client = connection.enter_context(Client(address, timeout=SECONDS_FOR_A_SCHEDULER))
            client.wait_for_workers(1, timeout=SECONDS_FOR_A_WORKER)
        except (OSError, ValueError) as error:
            raise SnowballError(f"Found no Dask scheduler with workers at {address}: {error}") from error
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, CancelledError) as error:
            raise SnowballError(
                f"The cluster at {address} gave up on a shard. If its workers ran out of memory, give each more. "
                "Run again to go on from the cache."
            ) from error
