"""The job that every program does: the two-phase schedule from a uniform start, on v = Aᵀu."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

BERNOULLI = "gaussian-bernoulli"
MIXTURE = "gaussian-mixture"

Vectors = NDArray[np.float32]
"""Final vectors, a row for each replica."""

Program = Callable[[int], Vectors]
"""Does a job with the given seed."""


@dataclass(frozen=True)
class Job:
    source: str
    dim: int
    steps: int
    replicas: int

    @property
    def draws(self) -> int:
        return self.dim * self.steps * self.replicas

    @property
    def signed_step_sizes(self) -> tuple[float, float]:
        excess = {BERNOULLI: 3.0, MIXTURE: -0.5}[self.source]
        return 8 * self.dim / (excess * self.steps), 9 / (excess * self.steps)

    def starts(self, generator: np.random.Generator) -> Vectors:
        v = generator.standard_normal((self.replicas, self.dim), dtype=np.float32)
        return np.asarray(v / np.linalg.norm(v, axis=1, keepdims=True))


def errors(v: Vectors) -> NDArray[np.float64]:
    """|tan| of each row's angle to its nearest component."""
    squares = np.sort(v.astype(np.float64) ** 2, axis=1)
    return np.asarray(np.sqrt(squares[:, :-1].sum(axis=1) / squares[:, -1]))
