import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import dask
import psutil
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import spacy_snowball
from spacy_snowball.config import Resources
from spacy_snowball.errors import SnowballError
from spacy_snowball.execution import shards, workers
from spacy_snowball.execution.workers import Workers

ASSETS = Path(__file__).parents[2] / "assets"
LONG = workers.SECONDS_WORTH_A_POOL


@pytest.fixture(scope="module", autouse=True)
def small_shards():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "SHARD_CHARACTERS", 3000)
        yield


def loopback_cluster(size, folder):
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=size, threads_per_worker=1, local_directory=str(folder), **addresses)


def learn(folder, **options):
    spacy_snowball.learn(ASSETS / "corpus.jsonl", ASSETS / "seeds.csv", folder / "out", cache=folder / "c", **options)
    return (folder / "out" / "table.csv").read_bytes()


def extract(model, folder, **options):
    spacy_snowball.extract(model, ASSETS / "corpus.jsonl", folder / "out", cache=folder / "c", **options)
    return (folder / "out" / "table.csv").read_bytes()


@pytest.fixture(scope="module")
def local(small_shards, tmp_path_factory):
    """The table that one process learns, and its model."""
    folder = tmp_path_factory.mktemp("local")
    table = learn(folder, jobs=1)
    assert table.count(b"\n") > 20
    return table, folder / "out" / "model"


def test_only_a_long_step_starts_workers():
    with Workers(2) as pool:
        assert list(pool.map(os.getpid, [()], seconds=LONG / 2)) == [os.getpid()]
        assert list(pool.map(os.getpid, [()], seconds=LONG)) != [os.getpid()]


def test_two_jobs_give_the_same_table_as_one(local, tmp_path, monkeypatch, tagged):
    monkeypatch.setattr(workers, "SECONDS_WORTH_A_POOL", 0)

    assert learn(tmp_path, jobs=2) == local[0]
    assert tagged == []  # The workers did it all.


def test_a_worker_that_dies_is_reported():
    with Workers(2) as pool, pytest.raises(SnowballError, match="A worker died"):
        list(pool.map(os._exit, [(1,)], seconds=LONG))


def test_workers_end_when_their_run_is_killed():
    script = (
        "import os; from spacy_snowball.execution.workers import Workers; pool = Workers(2); "
        f"print(*pool.map(os.getpid, [()], {LONG}), flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=-1, stdout=-1, stderr=subprocess.DEVNULL) as run:
        worker = psutil.Process(int(run.stdout.readline()))
        run.kill()
        try:
            run.communicate(timeout=20)  # The pipe closes when the last process that holds it ends.
        except subprocess.TimeoutExpired:
            worker.kill()
            pytest.fail("The worker outlived its run.")


def test_jobs_must_be_positive():
    with pytest.raises(SnowballError, match="jobs must be greater than 0, but is 0"):
        Resources(jobs=0)


def test_a_cluster_gives_the_local_tables_though_a_worker_dies_in_each_run(local, tmp_path, tagged):
    class Crash(WorkerPlugin):
        """The worker that starts a task while the fuse is there takes it away, and dies."""

        def __init__(self, fuse):
            self.fuse = fuse

        def transition(self, key, start, finish, **_):
            if finish == "executing" and self.fuse.exists():
                self.fuse.unlink(missing_ok=True)
                os._exit(1)

    table, model = local
    extracted = extract(model, tmp_path / "here", jobs=1)
    tagged.clear()
    fuse = tmp_path / "fuse"
    with loopback_cluster(2, tmp_path) as running, Client(running) as client:
        client.register_plugin(Crash(fuse))

        fuse.touch()
        assert learn(tmp_path / "learn", scheduler=running.scheduler_address) == table
        assert not fuse.exists()

        fuse.touch()
        assert extract(model, tmp_path / "extract", scheduler=running.scheduler_address) == extracted
        assert not fuse.exists()
    assert tagged == []


def test_a_task_that_the_cluster_gives_up_on_is_reported(tmp_path):
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        loopback_cluster(1, tmp_path) as running,
        pytest.raises(SnowballError, match="gave up on a shard"),
        Workers(scheduler=running.scheduler_address) as pool,
    ):
        list(pool.map(os._exit, [(1,)], seconds=0))


def test_an_address_without_a_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS_FOR_A_SCHEDULER", 0.2)
    with socket.socket() as silent, pytest.raises(SnowballError, match="Found no Dask scheduler"):
        silent.bind(("127.0.0.1", 0))
        Workers(scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_cluster_that_lacks_the_package_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "PACKAGE", "not_installed_anywhere")
    with loopback_cluster(1, tmp_path) as cluster, pytest.raises(SnowballError, match="missing on the scheduler, tcp"):
        Workers(scheduler=cluster.scheduler_address)


def test_a_run_ends_when_the_last_worker_is_gone(tmp_path, monkeypatch):
    with loopback_cluster(1, tmp_path) as cluster, Workers(scheduler=cluster.scheduler_address) as pool:
        monkeypatch.setattr(workers, "SECONDS_FOR_A_SCHEDULER", 0.2)
        monkeypatch.setattr(workers, "SECONDS_FOR_A_WORKER", 0.2)
        cluster.scale(0)
        while cluster.scheduler.workers:
            time.sleep(0.05)

        with pytest.raises(SnowballError, match="no worker left"):
            list(pool.map(os.getpid, [()], seconds=LONG))
