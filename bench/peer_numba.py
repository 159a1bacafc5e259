"""Numba in float32 with fast maths and SFC64. It draws no normal that a coin would zero."""

import numba
import numpy as np

from job import BERNOULLI, Job, Program, Vectors


@numba.njit(fastmath=True, error_model="numpy")
def advance(generator: np.random.Generator, vectors: Vectors, steps: int, eta: np.float32, bernoulli: bool) -> None:
    dim = vectors.shape[1]
    z = np.empty(dim, np.float32)
    heads = np.empty(dim + 1, np.int64)
    for v in vectors:
        for _ in range(steps):
            count, coins = 0, 0
            for k in range(dim):
                if k % 52 == 0:
                    coins = int(generator.random() * 2.0**52)
                coin, coins = coins & 1, coins >> 1
                if bernoulli:
                    z[k] = 0
                    heads[count] = k
                    count += coin
                else:
                    z[k] = 0.5**0.5 * (generator.standard_normal() + (2 * coin - 1))
            for i in range(count):
                z[heads[i]] = 2**0.5 * generator.standard_normal()
            s = square = np.float32(0)
            for k in range(dim):
                s += v[k] * z[k]
            gain = eta * s * s * s
            for k in range(dim):
                v[k] += gain * z[k]
                square += v[k] * v[k]
            scale = np.float32(1) / np.sqrt(square)
            for k in range(dim):
                v[k] *= scale


def prepare(job: Job) -> Program:
    def run(seed: int) -> Vectors:
        generator = np.random.Generator(np.random.SFC64(seed))
        v = job.starts(generator)
        for steps, eta in zip((job.steps // 2, job.steps - job.steps // 2), job.signed_step_sizes, strict=True):
            advance(generator, v, steps, np.float32(eta), job.source == BERNOULLI)
        return v

    return run
