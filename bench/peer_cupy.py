"""One fused CUDA kernel with cuRAND, through CuPy."""

from pathlib import Path

import cupy
import numpy as np

from job import BERNOULLI, Job, Program, Vectors

BLOCK = 64


def prepare(job: Job, generator: str) -> Program:
    options = (f"-DDIM={job.dim}", f"-DBERNOULLI={int(job.source == BERNOULLI)}", f"-DSTATE={generator}", "--use_fast_math")
    kernel = cupy.RawKernel(Path(__file__).with_name("peer_curand.cu").read_text(), "advance", options, backend="nvcc")
    early, late = job.signed_step_sizes

    def run(seed: int) -> Vectors:
        v = cupy.asarray(job.starts(np.random.default_rng(seed)))
        arguments = (v, np.int32(job.replicas), np.int32(job.steps), np.float32(early), np.float32(late), np.uint64(seed))
        kernel(((job.replicas + BLOCK - 1) // BLOCK,), (BLOCK,), arguments)
        return np.asarray(v.get())

    return run
