"""Counts what the CUDA kernels' inner loops issue on an H100. It needs a toolkit, and no GPU."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

KERNELS = [("HalfBernoulli", 20), ("Mixture", 20), ("HalfBernoulli", 8), ("HalfBernoulli", 64)]
THREADS_A_REPLICA = 4


def target(instruction: str) -> int | None:
    """The index that a branch goes to."""
    branch = re.search(r"\bBRA 0x([0-9a-f]+)", instruction)
    return int(branch[1], 16) // 16 if branch else None


def is_rare(before: str, skipped: list[str]) -> bool:
    """Recognises a rescale, the slow path of an exact root or quotient, and a fold."""
    slow_path = len(skipped) < 10 and any("CALL" in instruction for instruction in skipped)
    return "VOTE" in before or slow_path or all(re.match("FADD|MOV|IMAD.MOV", instruction) for instruction in skipped)


def usual_path(code: list[str]) -> list[str]:
    """The instructions of one turn of the loop over pairs of steps."""
    loops = [(start, end) for end, line in enumerate(code) if (start := target(line)) is not None and "VOTE" in "".join(code[start:end])]
    at, end = min(loops, key=lambda loop: loop[1] - loop[0])
    path = []
    while at <= end:
        path.append(code[at])
        to = target(code[at])
        taken = to is not None and at < to <= end and (not code[at].startswith("@") or is_rare("".join(code[at - 2 : at]), code[at + 1 : to]))
        at = to if to is not None and taken else at + 1
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("toolkit", type=Path, help="the folder that holds bin/ptxas and bin/cuobjdump")
    tools = parser.parse_args().toolkit / "bin"

    def run(*command: str | Path) -> str:
        return subprocess.run(command, check=True, capture_output=True, text=True, env={**os.environ, "PATH": str(tools)}).stdout

    print(f"{'kernel':14}{'d':>3}  instructions a draw  registers  local bytes")
    for kind, dim in KERNELS:
        slots = dim // THREADS_A_REPLICA
        with tempfile.NamedTemporaryFile(suffix=".cubin") as cubin:
            name = f"advance{kind}{slots}"
            run("ptxas", "-arch", "sm_90", "--entry", name, "-o", cubin.name, Path(__file__).parents[1] / f"cuda/ptx/{kind}.ptx")
            code = re.findall(r"^\s+/\*[0-9a-f]{4}\*/\s+(.*?)\s*;", run("cuobjdump", "-sass", cubin.name), re.MULTILINE)
            usage = dict(re.findall(r"(REG|STACK):(\d+)", run("cuobjdump", "-res-usage", cubin.name)))
        print(f"{kind:14}{dim:3}{len(usual_path(code)) / (2 * slots):21.1f}{usage['REG']:>11}{usage['STACK']:>13}")


if __name__ == "__main__":
    main()
