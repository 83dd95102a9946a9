"""What the Python peers share: a problem comes in on stdin, and each attempt at it goes out as a line of JSON."""

import json
import sys
import time

import numpy as np

problem = json.load(sys.stdin)


def attempt(setting, work, answer=lambda result: result, prepare=lambda: (), patience=0.3):
    """Reports the shortest time of `work(*prepare())`, repeated at least twice so that any JIT is warm."""
    times = []
    while len(times) < 2 or (sum(times) < patience and len(times) < 1000):
        arguments = prepare()
        began = time.perf_counter()
        result = work(*arguments)
        times.append(time.perf_counter() - began)
    values = np.ravel(answer(result)).tolist()
    print(json.dumps({"setting": setting, "seconds": min(times), "answer": values}))
