"""Times one peer in processes of its own: one on each core, or one for the GPU."""

import importlib
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from threading import Barrier

import numpy as np

from job import Job, Vectors


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    generator: str = ""


def cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


def work(peer: Peer, job: Job, core: int | None, repeats: int, together: Barrier) -> tuple[list[float], Vectors]:
    try:
        os.environ["JAX_PLATFORMS"] = "cuda" if core is None else "cpu"
        if core is not None:
            os.sched_setaffinity(0, {core})
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        prepare = importlib.import_module(peer.module).prepare
        run = prepare(job, peer.generator) if peer.generator else prepare(job)
        seconds = []
        for repeat in range(1 + repeats):
            together.wait()
            began = time.perf_counter()
            vectors = run(1000 * (core or 0) + repeat)
            seconds.append(time.perf_counter() - began)
        return seconds[1:], vectors  # the first run compiles
    except Exception:
        together.abort()
        raise


def measure(peer: Peer, job: Job, gpu: bool, repeats: int) -> tuple[float, Vectors]:
    """Returns the median of the draws a second, and the last run's final vectors."""
    places: list[int | None] = [None] if gpu else list(cores())
    share = replace(job, replicas=-(-job.replicas // len(places)))
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(len(places), context) as pool:
        together = manager.Barrier(len(places))
        futures = [pool.submit(work, peer, share, core, repeats, together) for core in places]
        # The worker that broke the barrier has the cause.
        futures.sort(key=lambda future: isinstance(future.exception(), RuntimeError))
        seconds, vectors = zip(*(future.result() for future in futures), strict=True)
    return len(places) * share.draws / float(np.median(np.max(seconds, axis=0))), np.concatenate(vectors)
