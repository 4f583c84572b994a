#!/usr/bin/env python3
"""Time regress with absorb() and cluster() against feols of R's fixest, on panels of workers and firms.

    bench/absorb.py [--designs NAME ...] [--rows N] [--rounds N] [--rscript PATH] [--binary bin/tabdat]

Both sides have two threads, and have loaded the data before the clock starts. Memory is the peak resident
set, data included. The two must agree on every coefficient and standard error, or nothing is reported.
"""

from dataclasses import dataclass

import duckdb
import numpy as np
from against_r import THREADS, Race, find_r, run, write_for_both
from harness import options, workplace

YEARS, WORKERS_PER_FIRM, OCCUPATIONS = 10, 10, 400
PREDICTORS = ["x1", "x2"]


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


def race(design: Design) -> Race:
    command = f"regress y {' '.join(PREDICTORS)}, absorb({design.absorb}) cluster({design.cluster})"
    formula = f"y ~ {' + '.join(PREDICTORS)} | {design.absorb.replace(' ', ' + ')}"
    # TabDat keeps groups of one row, which count in N and so in the small-sample factor.
    fit = f'feols({formula}, d, cluster = "{design.cluster}", nthreads = {THREADS}, fixef.rm = "none")'
    return Race(command, "fixest", fit, PREDICTORS)


def main() -> None:
    parser = options(__doc__)
    parser.set_defaults(rows=3_000_000, rounds=3)
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=list(DESIGNS))
    arguments = find_r(parser)
    with workplace(arguments) as folder:
        for name in arguments.designs:
            design, file = DESIGNS[name], folder / f"absorb_{name}_{arguments.rows}.parquet"
            if not file.exists():
                write_for_both(simulate(design, arguments.rows), file)
            print(name, end=": ")
            run(race(design), file, arguments)


if __name__ == "__main__":
    main()
