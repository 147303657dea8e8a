"""Runs the NumPy baseline on request, so that it is timed warm: one line of JSON in, one out."""
import gc
import json
import sys
from argparse import Namespace

import onsager_numpy

onsager_numpy.keep_freed_memory()
for line in sys.stdin:
    request = Namespace(**json.loads(line))
    try:
        report = onsager_numpy.experiment(request, request.source, request.overrides)
        answer = report["seconds"]
    except (Exception, SystemExit) as failure:  # SystemExit is how it refuses a program.
        answer = {"error": repr(failure)}
    # The experiment freezes its prediction. Left so, every later request would be timed on fresh pages.
    gc.unfreeze()
    gc.collect()
    print(json.dumps(answer), flush=True)
