"""Race one model against an R package. Both sides have two threads, and load the data before the clock starts."""

import argparse
import csv
import math
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import duckdb
from harness import MEMORY, Figures, Kernel, compare
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

THREADS = 2
NO_R = """Rscript was not found. Get R with these packages, and name it with --rscript renv/bin/Rscript:
    micromamba create -p ./renv -c conda-forge r-base r-data.table r-fixest r-survival r-survey r-ordinal \\
        r-quantreg r-glmnet r-aer"""
PEER = """
d <- data.table::fread(commandArgs(TRUE)[1], data.table = FALSE)
suppressMessages(library({package}))
{prepare}
took <- system.time({{
  fit <- {fit}
  estimates <- {estimates}[c({terms}), ]
}})
peak <- gsub("[^0-9]", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))
cat(sprintf("%.17g", c(1000 * took[3], 1000 * (took[1] + took[2]), as.numeric(peak) / 1024, t(estimates))))
"""


@dataclass(frozen=True)
class Race:
    # The model's command ends in its options, or in a comma.
    command: str
    package: str
    fit: str
    # The two must agree on these coefficients and their standard errors.
    terms: list[str]
    # What each side declares before the clock starts.
    declare: str = ""
    prepare: str = ""
    # This has a row for each term, with its estimate and any standard error.
    estimates: str = "cbind(coef(fit), sqrt(diag(vcov(fit))))"


def find_r(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Parse the arguments, with the full path of --rscript."""
    parser.add_argument("--rscript", default="Rscript")
    arguments = parser.parse_args()
    arguments.rscript = shutil.which(arguments.rscript)
    if arguments.rscript is None:
        raise SystemExit(NO_R)
    os.environ["GOMAXPROCS"] = str(THREADS)
    return arguments


def write_for_both(data: duckdb.DuckDBPyRelation, file: Path) -> None:
    data.write_csv(str(file.with_suffix(".csv")))
    data.write_parquet(str(file))


def cpu_milliseconds(kernel: Kernel) -> float:
    assert isinstance(kernel.manager.provisioner, LocalProvisioner)
    user, system = Path(f"/proc/{kernel.manager.provisioner.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 1000 * (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def run(race: Race, file: Path, arguments: argparse.Namespace) -> None:
    ours: list[float] = []

    def tabdat() -> Figures:
        table = file.with_suffix(".estimates.csv")
        table.unlink(missing_ok=True)
        with Kernel("tabdat", file.parent) as kernel:
            kernel.milliseconds(f"set threads {THREADS}\nuse {file.name}\n{race.declare}")
            used = cpu_milliseconds(kernel)
            yield "fit", kernel.milliseconds(f"{race.command} saving({table.name})")
            yield "fit, CPU", cpu_milliseconds(kernel) - used
            yield MEMORY, kernel.peak_mebibytes()
        terms = {row[0]: row[1:3] for row in csv.reader(table.read_text().splitlines()) if row}
        ours[:] = [float(number) for x in race.terms for number in terms[x] if number]

    def peer() -> Figures:
        terms = ", ".join(f'"{x}"' for x in race.terms)
        prepare = race.prepare or "invisible()"
        script = PEER.format(package=race.package, prepare=prepare, fit=race.fit, estimates=race.estimates, terms=terms)
        output = subprocess.check_output([arguments.rscript, "-e", script, str(file.with_suffix(".csv"))], text=True)
        wall, cpu, memory, *theirs = map(float, output.split())
        # Where moves are local, fixest's default tolerance leaves its standard errors only four good digits.
        if not all(math.isclose(a, b, rel_tol=1e-4) for a, b in zip(ours, theirs, strict=True)):
            raise SystemExit(f"TabDat gives {ours}, and {race.package} {theirs}")
        yield from [("fit", wall), ("fit, CPU", cpu), (MEMORY, memory)]

    print(race.command.rstrip(",") + "\n")
    compare({"TabDat": tabdat, race.package: peer}, arguments.rounds)
