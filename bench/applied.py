#!/usr/bin/env python3
"""Time stcox, svy: logit, ologit, poisson with absorb(), qreg, cvlasso and tobit against R's packages.

    bench/applied.py [--models NAME ...] [--rows N] [--rounds N] [--rscript PATH] [--binary bin/tabdat]

Both sides have two threads, and have loaded the data and declared the design before the clock starts. Memory is the
peak resident set, data included. The two must agree on every coefficient and standard error, or nothing is reported.
"""

import duckdb
import numpy as np
from against_r import THREADS, Race, find_r, run, write_for_both
from harness import options, workplace

TERMS = ["x1", "x2", "x3", "x4", "x5"]
LISTED, ADDED = " ".join(TERMS), " + ".join(TERMS)
STRATA, UNITS_PER_STRATUM, ROWS_PER_WORKER, FIRMS = 100, 20, 20, 1000


def cox(time: str) -> Race:
    fit = f'coxph(Surv({time}, died) ~ {ADDED}, d, ties = "breslow", timefix = FALSE)'
    return Race(f"stcox {LISTED}, nohr", "survival", fit, TERMS, declare=f"stset {time}, failure(died)")


RACES = {
    "stcox": cox("days"),
    "stcox-untied": cox("time"),
    "svy": Race(
        f"svy: logit yes {LISTED},",
        "survey",
        f"svyglm(yes ~ {ADDED}, design, family = quasibinomial)",
        TERMS,
        declare="svyset unit [pweight=w], strata(stratum)",
        prepare="design <- svydesign(~unit, strata = ~stratum, weights = ~w, data = d, nest = TRUE)",
    ),
    "ologit": Race(
        f"ologit grade {LISTED},",
        "ordinal",
        f"clm(grade ~ {ADDED}, data = d)",
        TERMS,
        prepare="d$grade <- factor(d$grade)",
    ),
    # TabDat keeps groups of one row, and its only small-sample factor here is G/(G - 1).
    "poisson": Race(
        f"poisson visits {LISTED}, absorb(worker firm) cluster(firm)",
        "fixest",
        f'fepois(visits ~ {ADDED} | worker + firm, d, cluster = "firm", nthreads = {THREADS},'
        ' fixef.rm = "infinite_coef", ssc = ssc(K.adj = FALSE), notes = FALSE)',
        TERMS,
    ),
    # This is the quickest of quantreg's exact methods on so many rows.
    "qreg": Race(
        f"qreg y {LISTED}, robust",
        "quantreg",
        f'suppressWarnings(summary(rq(y ~ {ADDED}, data = d, method = "pfn"), se = "nid"))',
        TERMS,
        estimates="coef(fit)[, 1:2]",
    ),
    # glmnet is given TabDat's folds and penalties, and a tolerance at which it has as many digits as are compared.
    "cvlasso": Race(
        f"cvlasso linear y {LISTED},",
        "glmnet",
        "cv.glmnet(x, d$y, lambda = sizes, foldid = (seq_along(d$y) - 1) %% 10 + 1, control = list(thresh = 1e-12))",
        TERMS,
        prepare=f"x <- model.matrix(~ 0 + {ADDED}, d); n <- nrow(x);"
        " sizes <- max(abs(crossprod(scale(x), d$y))) / sqrt(n * (n - 1)) * 10^seq(0, -4, length.out = 100)",
        estimates='as.matrix(coef(fit, s = "lambda.min"))',
    ),
    "tobit": Race(
        f"tobit spent {LISTED}, ll(0)",
        "AER",
        f"tobit(spent ~ {ADDED}, data = d)",
        TERMS,
        estimates="cbind(coef(fit), sqrt(diag(vcov(fit)))[names(coef(fit))])",
    ),
}


def simulate(rows: int) -> duckdb.DuckDBPyRelation:
    random = np.random.default_rng(1)
    workers = rows // ROWS_PER_WORKER
    worker, firm = random.integers(workers, size=rows), random.integers(FIRMS, size=rows)
    effects = 0.5 * random.normal(size=workers)[worker] + 0.5 * random.normal(size=FIRMS)[firm]
    terms = {name: 0.5 * effects + random.normal(size=rows) for name in TERMS}
    xb = sum((-1) ** j * x / (2 + j) for j, x in enumerate(terms.values()))
    lifetime, followed = random.exponential(np.exp(-xb)), random.uniform(0, 5, size=rows)
    time = np.minimum(lifetime, followed)
    columns = {
        **terms,
        "time": time,
        "days": np.ceil(365 * time).astype(int),
        "died": (lifetime < followed).astype(int),
        "yes": (xb + random.logistic(size=rows) > 0.5).astype(int),
        "grade": np.digitize(xb + random.logistic(size=rows), [-1.5, -0.5, 0.5, 2]),
        "visits": random.poisson(np.exp(xb + effects)),
        "worker": worker,
        "firm": firm,
        "stratum": random.integers(STRATA, size=rows),
        "unit": random.integers(UNITS_PER_STRATUM, size=rows),
        "w": random.lognormal(5, 0.7, size=rows),
        "y": xb + random.normal(size=rows) * np.exp(terms["x1"] / 4),
        "spent": np.maximum(xb + random.normal(size=rows), 0),
    }
    duckdb.register("people", columns)
    return duckdb.sql("from people")


def main() -> None:
    parser = options(__doc__)
    parser.set_defaults(rows=1_000_000, rounds=3)
    parser.add_argument("--models", nargs="+", choices=RACES, default=list(RACES))
    arguments = find_r(parser)
    with workplace(arguments) as folder:
        file = folder / f"applied_{arguments.rows}.parquet"
        if not file.exists():
            write_for_both(simulate(arguments.rows), file)
        for name in arguments.models:
            print(name, end=": ")
            run(RACES[name], file, arguments)


if __name__ == "__main__":
    main()
