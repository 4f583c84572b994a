#!/usr/bin/env python3
"""Time regress and logit, from a Parquet file to the printed table, against pandas with statsmodels.

    bench/models.py [--rows N] [--predictors N] [--rounds N] [--binary bin/tabdat]

Each run is a fresh process. TabDat's time is that of the whole process; the peer's leaves out
starting Python and importing. CPU time is the steadier figure on a busy machine. Memory is the
peak resident set. The two must agree on every coefficient and standard error, or nothing is reported.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MAKE = """
import sys, numpy as np, pyarrow as pa, pyarrow.parquet as pq
path, rows, predictors = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
rng = np.random.default_rng(1)
common = rng.normal(size=rows)
d = {f"x{j}": j + 0.5 * common + rng.normal(size=rows) for j in range(1, predictors + 1)}
xb = sum((-1) ** j * (x - j) / (1 + j) for j, x in enumerate(d.values(), 1))
d |= {"y": xb + rng.normal(size=rows), "yes": (xb + rng.logistic(size=rows) > 0.5).astype("int8")}
pq.write_table(pa.table(d), path)
"""
PEER = """
import json, sys, time, pandas as pd, statsmodels.api as sm
command, path, y, *xs = sys.argv[1:]
began, used = time.perf_counter(), time.process_time()
d = pd.read_parquet(path, columns=[y, *xs])
x = sm.add_constant(d[xs])
fit = sm.OLS(d[y], x).fit() if command == "regress" else sm.Logit(d[y], x).fit(disp=0)
str(fit.summary())
spent = [time.perf_counter() - began, time.process_time() - used]
print(json.dumps([*spent, [[fit.params[x], fit.bse[x]] for x in xs]]))
"""


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    mebibytes: float
    estimates: list[list[float]]

    def figures(self) -> tuple[float, float, float]:
        return self.seconds, self.cpu_seconds, self.mebibytes


def measure(command: list[str]) -> tuple[float, float, float, str]:
    """The seconds, CPU seconds, peak MiB and last line of output of one process."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed: {output}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, output.splitlines()[-1]


def run_peer(command: str, file: Path, variables: list[str]) -> Run:
    _, _, memory, line = measure([sys.executable, "-c", PEER, command, str(file), *variables])
    seconds, cpu, estimates = json.loads(line)
    return Run(seconds, cpu, memory, estimates)


def run_tabdat(binary: str, use: str, command: str, variables: list[str]) -> Run:
    seconds, cpu, memory, line = measure([binary, "--json", "-c", use, "-c", " ".join([command, *variables])])
    rows = {row[0]: row[1:3] for row in json.loads(line)["tables"][0]["rows"]}
    return Run(seconds, cpu, memory, [rows[x] for x in variables[1:]])


def check(ours: Run, peer: Run) -> None:
    for got, want in zip(ours.estimates, peer.estimates, strict=True):
        if not all(math.isclose(a, b, rel_tol=1e-6) for a, b in zip(got, want, strict=True)):
            raise SystemExit(f"TabDat gives {got}, and statsmodels {want}")


def race(binary: str, file: Path, command: str, variables: list[str], rounds: int) -> None:
    uses = {"TabDat": f'use "{file}"', "TabDat, lazy": f'use "{file}", lazy'}
    peer: list[Run] = []
    runs: dict[str, list[Run]] = {"pandas with statsmodels": peer} | {name: [] for name in uses}
    for _ in range(rounds):
        peer.append(run_peer(command, file, variables))
        for name, use in uses.items():
            runs[name].append(run_tabdat(binary, use, command, variables))
            check(runs[name][-1], peer[-1])
    medians = {
        name: [statistics.median(figures) for figures in zip(*map(Run.figures, some), strict=True)]
        for name, some in runs.items()
    }
    peer_seconds, _, peer_memory = medians["pandas with statsmodels"]
    for name, (seconds, cpu, memory) in medians.items():
        ratios = f"{peer_seconds / seconds:.1f}x | {memory / peer_memory:.0%}"
        print(f"| `{command}` | {name} | {seconds:.2f} | {cpu:.2f} | {memory:,.0f} | {ratios} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--predictors", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--binary", default=str(Path(__file__).parent.parent / "bin" / "tabdat"))
    args = parser.parse_args()
    xs = [f"x{j}" for j in range(1, args.predictors + 1)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "models.parquet"
        # A child's peak memory starts from its parent's, so this process never holds the data.
        subprocess.run([sys.executable, "-c", MAKE, str(file), str(args.rows), str(args.predictors)], check=True)
        print("| Model | Program | Seconds | CPU seconds | Peak MiB | Speed | Memory |\n|---|---|--:|--:|--:|--:|--:|")
        race(args.binary, file, "regress", ["y", *xs], args.rounds)
        race(args.binary, file, "logit", ["yes", *xs], args.rounds)


if __name__ == "__main__":
    main()
