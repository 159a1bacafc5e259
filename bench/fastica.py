"""Compares `icagpu fit` with scikit-learn's FastICA on mixtures whose sources are known."""

import argparse
import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.io import wavfile
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import FastICA

Series = NDArray[np.float64]
SEEDS = range(3)


def cases(sounds: list[str]) -> Iterator[tuple[str, Series]]:
    r = np.random.default_rng(1)
    if sounds:
        yield f"{len(sounds)} sounds", np.column_stack([wavfile.read(path)[1] for path in sounds]).astype(np.float64)
    n = 50_000
    sparse = r.normal(size=n) * (r.random(n) < 0.2)
    yield "4 of mixed sign", np.column_stack([r.laplace(size=n), r.random(n), r.integers(0, 2, n), sparse])
    yield "16 uniform", r.random((n, 16))
    yield "16 Laplace", r.laplace(size=(n, 16))
    yield "48 Laplace", r.laplace(size=(2 * n, 48))


def worst_correlation(sources: Series, found: Series) -> float:
    """Of the best one-to-one match."""
    likeness = np.abs(np.corrcoef(sources.T, found.T)[: sources.shape[1], sources.shape[1] :])
    return float(likeness[linear_sum_assignment(likeness, maximize=True)].min())


def icagpu(binary: str, data: Series, seed: int) -> Series:
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "in.npy"), data)
        subprocess.run([binary, "fit", f"{folder}/in.npy", f"--seed={seed}", "--npy", f"--out={folder}"], check=True, stdout=subprocess.DEVNULL)
        return np.asarray(np.load(Path(folder, "sources.npy")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sounds", nargs="*", help="mono WAV files of one length, to mix")
    parser.add_argument("--icagpu", default="./icagpu", help="the binary")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # a FastICA run that does not converge shows in its correlation
    print(f"Worst |correlation| with a source, and seconds: medians of {len(SEEDS)} mixings and seeds")
    for name, sources in cases(arguments.sounds):
        for method in ("icagpu", "logcosh", "cube"):
            figures = []
            for seed in SEEDS:
                data = sources @ np.random.default_rng(seed).normal(size=(sources.shape[1],) * 2)
                began = time.perf_counter()
                found = icagpu(arguments.icagpu, data, seed) if method == "icagpu" else FastICA(fun=method, random_state=seed).fit_transform(data)
                seconds = time.perf_counter() - began
                figures.append((worst_correlation(sources, found), seconds))
            correlation, seconds = np.median(figures, axis=0)
            print(f"{name:16}{method:8}{correlation:9.5f} (least {min(figures)[0]:.5f}){seconds:8.2f}", flush=True)


if __name__ == "__main__":
    main()
