"""Any number of workers, on this machine or behind a Dask scheduler, gives the same draws and verdicts."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import joblib
import numpy as np
import psutil
import pytest
import sympy as sp
from distributed import Client

import proofs
from proofs import parallel
from proofs.parallel import run_tasks, task_seeds
from proofs.report.listing import record
from proofs.report.outcomes import verify
from tests.cli.running import COMMAND, OWN_ENTRIES, run

PATIENCE = 60

# Each check says which process runs it, then waits until the test lets it go on.
GATED_ENTRIES = f"""{OWN_ENTRIES}
import os, pathlib, time

folder = pathlib.Path(__file__).resolve().parent


def gated(deep):
    (folder / f"{{os.getpid()}}.pid").touch()
    while not (folder / "go").exists():
        time.sleep(0.05)
    return proofs.check(sp.Eq(proofs.E(r[1] + r[2]), rho))


ENTRIES += [
    proofs.Entry(id=f"gated/{{k}}", title="", source=draft, statement="", expected="refuted", check=gated)
    for k in range(6)
]
"""


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


def busy_processes(folder, count):
    eventually(lambda: len(list(folder.glob("*.pid"))) >= count)
    return [int(path.stem) for path in folder.glob("*.pid")]


def simulated(**options):
    model = proofs.AlphaModel(mu=[2, -2] + [0] * 10, n=40, keep=0.5, ridge=0.1)
    return model.simulate([0, 2], trials=40, seed=3, **options).test_error.value


@pytest.fixture
def start(tmp_path):
    """Starts processes in sessions of their own, and ends them after the test."""
    (tmp_path / "own.py").write_text(GATED_ENTRIES, encoding="utf-8")
    with ExitStack() as stack:

        def end(process):
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)

        def started(*command, output=subprocess.PIPE):
            process = subprocess.Popen(
                command,
                cwd=tmp_path,
                stdout=output,
                stderr=output,
                encoding="utf-8",
                start_new_session=True,
                # A test run in the background inherits an ignored Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
            stack.callback(end, stack.enter_context(process))
            return process

        yield started


@pytest.fixture
def dask(start, tmp_path):
    """Starts a scheduler and worker processes on loopback. Returns its address."""

    def cluster(workers):
        command = str(Path(sys.executable).with_name("dask"))
        local = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        local += ["--scheduler-file", "scheduler.json"]
        start(command, "scheduler", "--port", "0", *local, output=subprocess.DEVNULL)
        for _ in range(workers):
            start(command, "worker", "--nthreads", "1", "--no-nanny", *local, output=subprocess.DEVNULL)
        eventually((tmp_path / "scheduler.json").exists)
        with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=PATIENCE) as client:
            if workers:
                client.wait_for_workers(workers, timeout=PATIENCE)
            return client.scheduler.address

    return cluster


@pytest.mark.parametrize("n_jobs", [None, 1, 2, -1, 1000])
def test_draws_do_not_depend_on_the_workers(n_jobs):
    seen = []
    draws = run_tasks(
        lambda seed: np.random.default_rng(seed).random(),
        task_seeds(7, 3),
        n_jobs=n_jobs,
        progress=lambda *count: seen.append(count),
    )
    assert draws == [np.random.default_rng(seed).random() for seed in np.random.SeedSequence(7).spawn(3)]
    assert seen == [(1, 3), (2, 3), (3, 3)]


def test_simulations_do_not_depend_on_the_workers():
    np.testing.assert_allclose(simulated(n_jobs=2), simulated(n_jobs=1), rtol=1e-10)


def test_joblibs_own_configuration_is_followed():
    with joblib.parallel_config(n_jobs=2):
        assert os.getpid() not in run_tasks(lambda _: os.getpid(), range(3))


def test_an_unevaluated_claim_reaches_a_worker_and_comes_back_whole():
    claim = sp.Le(sp.log(1 + sp.Rational(1, 10**10)), 0, evaluate=False)
    source = proofs.Source(authors="", title="")
    entries = [
        proofs.Entry(id=name, title="", source=source, statement="", expected="refuted", claim=claim)
        for name in "ab"
    ]
    outcomes = verify(entries, n_jobs=2)
    assert [*map(record, outcomes)] == [*map(record, verify(entries))]
    assert outcomes[0].as_expected and outcomes[0].verdict.claim == claim


@pytest.mark.parametrize("n_jobs", [0, -2, 1.5, "many"])
def test_a_bad_number_of_workers(n_jobs):
    with pytest.raises(proofs.InputError, match="n_jobs"):
        run_tasks(abs, [1], n_jobs=n_jobs)


def test_a_local_worker_that_dies_is_reported():
    with pytest.raises(proofs.LimitError, match="worker process ended"):
        run_tasks(os._exit, [1, 1], n_jobs=2)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("interrupt", [os.killpg, os.kill], ids=["terminal", "parent only"])
def test_ctrl_c_stops_quietly_and_leaves_nothing(start, tmp_path, jobs, interrupt):
    (tmp_path / "report.tex").write_text("old")
    command = start(COMMAND, "latex", "--entries", "own.py", "--jobs", str(jobs), "-o", "report.tex")
    busy_processes(tmp_path, jobs)
    children = psutil.Process(command.pid).children(recursive=True)
    interrupt(command.pid, signal.SIGINT)
    assert command.communicate(timeout=PATIENCE) == ("", "")
    assert command.returncode == 130
    eventually(lambda: not any(map(is_alive, children)))
    assert (tmp_path / "report.tex").read_text() == "old"
    assert not list(tmp_path.glob(".dropout-proofs-*"))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_cluster_gives_the_same_results_though_a_worker_is_lost(start, dask, tmp_path):
    address = dask(workers=2)
    with proofs.cluster(address):
        assert os.getpid() not in run_tasks(lambda _: os.getpid(), range(4))
        np.testing.assert_allclose(simulated(), simulated(n_jobs=1), rtol=1e-10)

    command = start(COMMAND, "verify", "--entries", "own.py", "--json", "--scheduler", address)
    workers = busy_processes(tmp_path, 2)
    assert command.pid not in workers
    os.kill(workers[0], signal.SIGKILL)
    (tmp_path / "go").touch()
    output, errors = command.communicate(timeout=PATIENCE)
    assert (command.returncode, errors) == (0, "")
    assert json.loads(output) == json.loads(
        run("verify", "--entries", "own.py", "--json", cwd=tmp_path).stdout
    )


def test_ctrl_c_withdraws_the_tasks_from_a_cluster(start, dask, tmp_path):
    address = dask(workers=2)
    command = start(COMMAND, "verify", "--entries", "own.py", "--scheduler", address)
    busy_processes(tmp_path, 1)
    command.send_signal(signal.SIGINT)
    assert command.communicate(timeout=PATIENCE) == ("", "")
    assert command.returncode == 130
    with Client(address) as client:
        eventually(lambda: not any(client.processing().values()))


def test_a_scheduler_that_is_lost_is_reported(start, dask, tmp_path):
    address = dask(workers=1)
    with Client(address) as client:
        scheduler = client.run_on_scheduler(os.getpid)
    command = start(COMMAND, "verify", "--entries", "own.py", "--scheduler", address)
    busy_processes(tmp_path, 1)
    os.kill(scheduler, signal.SIGKILL)
    output, errors = command.communicate(timeout=PATIENCE)
    assert (command.returncode, output) == (2, "")
    assert errors == f"Error: The Dask scheduler at {address} was lost before the work was done.\n"


def test_a_task_that_ends_every_worker_is_reported(dask, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with pytest.raises(proofs.LimitError, match="ended several"), proofs.cluster(dask(workers=1)):
        assert run_tasks(lambda _: os.getpid(), [0]) != [os.getpid()]
        run_tasks(os._exit, [1])


def test_a_scheduler_that_cannot_work_is_reported(dask, monkeypatch):
    address = dask(workers=0)
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 2)
    with pytest.raises(proofs.InputError, match="has no workers"), proofs.cluster(address):
        pass
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with (
            pytest.raises(proofs.InputError, match="No Dask scheduler"),
            proofs.cluster(f"127.0.0.1:{silent.getsockname()[1]}"),
        ):
            pass
