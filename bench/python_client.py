"""Times what the Python package adds to the engine: a call, and arrays on their way in and out."""

import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python/src"))
import onsager


def median(action, count):
    """Of the later half, since the first calls wait for the JIT."""
    times = []
    for _ in range(count):
        start = time.perf_counter()
        inside = action() or 0
        times.append(time.perf_counter() - start - inside)
    return statistics.median(times[count // 2 :])


def resident_megabytes():
    pids = (os.getpid(), onsager._client._client.process._process.pid)
    return sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids) * os.sysconf("SC_PAGESIZE") / 2**20


def call():
    return onsager.model("sk-tap")(n=1000).predict(particles=2048).seconds.predict


start = time.perf_counter()
call()
print(f"first call                  {time.perf_counter() - start:8.2f} s")
print(f"added to a warm call        {1e3 * median(call, 2000):8.2f} ms (target 5)")
before = resident_megabytes()
median(call, 1000)
print(f"growth over 1,000 calls     {resident_megabytes() - before:8.1f} MiB of {before:.0f}")

data = np.random.default_rng(1).standard_normal(10**7)
copy = median(lambda: data.copy() is None, 20)
# The engine's own time is taken from runs without the transfer.
taken, made = onsager.model("track('n', len(v))"), onsager.model("track('v', ones(1e7))")
inward = median(lambda: taken(v=data).simulate() is None, 30) - median(lambda: taken(v=data[:9]).simulate() is None, 30)
outward = median(lambda: made.simulate(save=True) is None, 30) - median(lambda: made.simulate() is None, 30)
for name, seconds in (("in", inward), ("out", outward)):
    print(f"10⁷ doubles {name:3}             {1e3 * seconds:8.1f} ms, {seconds / copy:.1f} times NumPy's copy (target 3)")
