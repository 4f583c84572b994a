#!/usr/bin/env python3
"""Time regress with absorb() and cluster() against feols of R's fixest, on panels of workers and firms.

    bench/absorb.py [--designs NAME ...] [--rows N] [--rounds N] [--rscript PATH] [--binary bin/tabdat]

Both sides have two threads, and have loaded the data before the clock starts. Memory is the peak resident
set, data included. The two must agree on every coefficient and standard error, or nothing is reported.
"""

import csv
import math
import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
from harness import MEMORY, Figures, Kernel, compare, options, workplace
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

YEARS, WORKERS_PER_FIRM, OCCUPATIONS, THREADS = 10, 10, 400, 2
PREDICTORS = ["x1", "x2"]
NO_R = """Rscript was not found. Get R with fixest, and name it with --rscript renv/bin/Rscript:
    micromamba create -p ./renv -c conda-forge r-base r-fixest r-data.table"""
# TabDat keeps groups of one row, which count in N and so in the small-sample factor.
PEER = """
given <- commandArgs(TRUE)
d <- data.table::fread(given[1])
took <- system.time({
  fit <- fixest::feols(as.formula(given[2]), d, cluster = given[3], nthreads = as.integer(given[4]), fixef.rm = "none")
  estimates <- fixest::coeftable(fit)[, 1:2]
})
peak <- gsub("[^0-9]", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))
cat(sprintf("%.17g", c(1000 * took[3], 1000 * (took[1] + took[2]), as.numeric(peak) / 1024, t(estimates))))
"""


@dataclass(frozen=True)
class Design:
    absorb: str = "worker firm year"
    cluster: str = "firm"
    # The share of the workers who change firms in a year.
    moving: float = 0.04
    # When set, firms stand in a ring, and a worker moves no farther than this along it.
    reach: int = 0
    # An untidy panel has text keys, shuffled rows, and careers of any length.
    untidy: bool = False


DESIGNS = {
    "stayers": Design(),
    "local": Design(reach=50),
    "random": Design(moving=1),
    "two": Design(absorb="firm worker", cluster="worker"),
    "four": Design(absorb="year occupation firm worker"),
    "untidy": Design(absorb="year firm worker", untidy=True),
}


def simulate(design: Design, rows: int) -> duckdb.DuckDBPyRelation:
    random = np.random.default_rng(1)
    workers = rows // (YEARS // 2 if design.untidy else YEARS)
    firms = workers // WORKERS_PER_FIRM
    sizes = random.lognormal(size=firms)
    firm = random.choice(firms, size=(workers, YEARS), p=sizes / sizes.sum())
    occupation = random.integers(OCCUPATIONS, size=(workers, YEARS))
    for t in range(1, YEARS):
        if design.reach:
            firm[:, t] = (firm[:, t - 1] + random.integers(-design.reach, design.reach + 1, size=workers)) % firms
        firm[:, t] = np.where(random.random(workers) < design.moving, firm[:, t], firm[:, t - 1])
        occupation[:, t] = np.where(random.random(workers) < 0.1, occupation[:, t], occupation[:, t - 1])
    worker, year = np.divmod(np.arange(workers * YEARS), YEARS)
    ability, premium = random.normal(size=workers)[worker], random.normal(size=firms)[firm.ravel()]
    x1 = 0.5 * ability + 0.5 * premium + random.normal(size=year.size)
    x2 = 0.1 * year - 0.3 * premium + random.normal(size=year.size)
    y = x1 - 0.5 * x2 + ability + premium + 0.05 * year + random.normal(size=year.size)
    keys = {"worker": worker, "firm": firm.ravel(), "year": 2000 + year, "occupation": occupation.ravel()}
    columns = {**keys, "x1": x1, "x2": x2, "y": y}
    if not design.untidy:
        duckdb.register("panel", columns)
        return duckdb.sql("from panel")
    since_entry = (year - random.integers(YEARS, size=workers)[worker]) % YEARS
    kept = random.permutation(np.flatnonzero(since_entry < random.integers(1, YEARS, size=workers)[worker]))
    duckdb.register("panel", {name: column[kept] for name, column in columns.items()})
    return duckdb.sql("select * replace ('w' || worker as worker, 'f' || firm as firm) from panel")


def cpu_milliseconds(kernel: Kernel) -> float:
    assert isinstance(kernel.manager.provisioner, LocalProvisioner)
    user, system = Path(f"/proc/{kernel.manager.provisioner.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 1000 * (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def race(design: Design, file: Path, rscript: str, rounds: int) -> None:
    ours: list[float] = []

    def tabdat() -> Figures:
        table = file.with_suffix(".estimates.csv")
        table.unlink(missing_ok=True)
        model = f"regress y {' '.join(PREDICTORS)}, absorb({design.absorb}) cluster({design.cluster})"
        with Kernel("tabdat", file.parent) as kernel:
            kernel.milliseconds(f"set threads {THREADS}\nuse {file.name}")
            used = cpu_milliseconds(kernel)
            yield "fit", kernel.milliseconds(f"{model} saving({table.name})")
            yield "fit, CPU", cpu_milliseconds(kernel) - used
            yield MEMORY, kernel.peak_mebibytes()
        terms = {row[0]: row[1:3] for row in csv.reader(table.read_text().splitlines()) if row}
        ours[:] = [float(number) for x in PREDICTORS for number in terms[x]]

    def fixest() -> Figures:
        formula = f"y ~ {' + '.join(PREDICTORS)} | {design.absorb.replace(' ', ' + ')}"
        command = [rscript, "-e", PEER, str(file.with_suffix(".csv")), formula, design.cluster, str(THREADS)]
        wall, cpu, memory, *theirs = map(float, subprocess.check_output(command, text=True).split())
        # Where moves are local, fixest's default tolerance leaves its standard errors only four good digits.
        if not all(math.isclose(a, b, rel_tol=1e-4) for a, b in zip(ours, theirs, strict=True)):
            raise SystemExit(f"TabDat gives {ours}, and fixest {theirs}")
        yield from [("fit", wall), ("fit, CPU", cpu), (MEMORY, memory)]

    contestants: dict[str, Callable[[], Figures]] = {"TabDat": tabdat, "fixest": fixest}
    compare(contestants, rounds)


def main() -> None:
    parser = options(__doc__)
    parser.set_defaults(rows=3_000_000, rounds=3)
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=list(DESIGNS))
    parser.add_argument("--rscript", default="Rscript")
    arguments = parser.parse_args()
    rscript = shutil.which(arguments.rscript)
    if rscript is None:
        raise SystemExit(NO_R)
    os.environ["GOMAXPROCS"] = str(THREADS)
    with workplace(arguments) as folder:
        for name in arguments.designs:
            design, file = DESIGNS[name], folder / f"absorb_{name}_{arguments.rows}.parquet"
            if not file.exists():
                panel = simulate(design, arguments.rows)
                panel.write_csv(str(file.with_suffix(".csv")))
                panel.write_parquet(str(file))
            print(f"{name}: absorb({design.absorb}) cluster({design.cluster})\n")
            race(design, file, rscript, arguments.rounds)


if __name__ == "__main__":
    main()
