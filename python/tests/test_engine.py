"""The life of the JVM. The timeouts only keep a failure from hanging."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import onsager

ENDLESS = onsager.model("sk-tap")(n=1e5)


def double(a):
    return onsager.model("a = param(1)\ntrack('m', 2 * a)")(a=a).predict()["m"].predicted[0]


def engine_pid():
    double(1)
    return onsager._client._client.process._process.pid


def test_ctrl_c_cancels_and_keeps_the_engine():
    before = engine_pid()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS.simulate(trials=1e6, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    assert double(4) == 8
    assert engine_pid() == before


def test_a_dead_engine_is_reported_and_replaced():
    pid = engine_pid()
    with pytest.raises(onsager.EngineError, match="signal 9"):
        ENDLESS.simulate(trials=1e6, progress=lambda *_: os.kill(pid, signal.SIGKILL))
    assert double(4) == 8


def test_threads_take_turns():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(double, range(20))) == list(range(0, 40, 2))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers_have_engines_of_their_own():
    before = engine_pid()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(double, range(4)) == [0, 2, 4, 6]
    assert engine_pid() == before


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_engine_outlives_a_killed_python():
    code = """
import onsager
def report(*_):
    print(onsager._client._client.process._process.pid, flush=True)
onsager.model("sk-tap").simulate(trials=1e6, progress=report)
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=environment) as python:
        engine = Path("/proc", str(int(python.stdout.readline())), "stat")
        python.kill()
    deadline = time.monotonic() + 30
    # An orphan that has ended stays a zombie until some process collects it.
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        while engine.read_text().split()[2] != "Z":
            assert time.monotonic() < deadline
            time.sleep(0.05)
