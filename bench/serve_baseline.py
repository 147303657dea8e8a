"""Runs the NumPy baseline on request, so that it is timed warm: one line of JSON in, one out."""
import gc
import json
import sys
import time
from argparse import Namespace

import onsager_numpy
from solver_peers import PEERS


def solve(request):
    peer = PEERS[request.name](onsager_numpy.generator(request.seed), **{k: int(v) for k, v in request.overrides.items()})
    start = time.perf_counter()
    peer()
    return {"trials": (time.perf_counter() - start) * request.trials}


onsager_numpy.keep_freed_memory()
for line in sys.stdin:
    request = Namespace(**json.loads(line))
    try:
        if request.name in PEERS:
            answer = solve(request)
        else:
            answer = onsager_numpy.experiment(request, request.source, request.overrides)["seconds"]
    except (Exception, SystemExit) as failure:  # SystemExit is how it refuses a program.
        answer = {"error": repr(failure)}
    # The experiment freezes its prediction. Left so, every later request would be timed on fresh pages.
    gc.unfreeze()
    gc.collect()
    print(json.dumps(answer), flush=True)
