"""NumPy in float32, with SFC64, its fastest generator, and one random bit for each coin."""

import numpy as np

from job import BERNOULLI, Job, Program, Vectors


def prepare(job: Job) -> Program:
    def run(seed: int) -> Vectors:
        generator = np.random.Generator(np.random.SFC64(seed))
        v = np.ascontiguousarray(job.starts(generator).T)
        z = np.empty_like(v)
        # Z is drawn without its scale, whose fourth power goes into the step size.
        early, late = (eta * (4 if job.source == BERNOULLI else 0.25) for eta in job.signed_step_sizes)
        for t in range(job.steps):
            generator.standard_normal(out=z, dtype=np.float32)
            words = generator.bit_generator.random_raw(z.size // 64 + 1)
            coins = np.unpackbits(words.view(np.uint8), count=z.size).reshape(z.shape)
            if job.source == BERNOULLI:
                z *= coins
            else:
                z += 2 * coins.view(np.int8) - 1
            s = np.einsum("kr,kr->r", v, z)
            z *= s * s * s * np.float32(early if t < job.steps // 2 else late)
            v += z
            v *= 1 / np.sqrt(np.einsum("kr,kr->r", v, v))
        return v.T

    return run
