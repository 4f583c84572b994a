"""Time the ten-cell analysis on Spark beside PySpark, and count what each command costs on the cluster.

Run it by make bench-spark, which starts the server. Both clients use that one, and a first round is not timed.
"""

import json
import os
import subprocess
import time
import urllib.request
from functools import partial
from pathlib import Path
from typing import Any

from analysis import CELLS, MEASURES, workers
from harness import Figures, Kernel, compare, options, workplace

SETUP = """import matplotlib.pyplot as plt
from pyspark.sql import SparkSession, Window, functions as F
def five(name): return [statistic(name) for statistic in (F.count, F.mean, F.stddev, F.min, F.max)]"""
PYSPARK = [
    "data = SparkSession.builder.getOrCreate().read.parquet('FILE'); data.columns",
    "data = data.filter('age >= 18')",
    "data = data.withColumn('lw', F.ln('wage')).withColumn('size', F.expr('kids + educ + 1'))",
    "data = data.withColumn('hours', F.expr('if(hours > 55, 0, hours)'))",
    f"data.agg(*(statistic for name in {MEASURES} for statistic in five(name))).collect()",
    "data.groupBy('region', 'sex').count().withColumn("
    "'share', F.col('count') / F.sum('count').over(Window.partitionBy('region'))).sort('region', 'sex').collect()",
    "data.groupBy('sector').agg(*five('wage')).sort('sector').collect()",
    "plt.bar(*zip(*data.groupBy('sector').count().sort(F.desc('count')).collect())); plt.show()",
    """low, high = data.agg(F.min('wage'), F.max('wage')).first()
bins = data.dropna(subset='wage').groupBy(F.expr(f'least(29, floor((wage - {low}) * 30 / {high - low}))')).count()
plt.bar(*zip(*bins.collect())); plt.show()""",
    "data = data.groupBy('firm').agg(F.mean('wage'), F.mean('hours')).sort('firm'); data.head(5)",
]
# Each is undone, unless it only looks or only extends the plan.
COMMANDS = [
    "keep if age >= 18",
    "generate lw = ln(wage)",
    "head",
    "summarize wage lw hours",
    "tabulate region sex",
    "histogram wage",
    "tabstat wage, stats(median)",
    "regress lw age educ i.region, cluster(firm)",
    "logit high age educ",
    "collapse mean wage hours, by(firm)",
    "keep firm year wage",
    "by firm (year): generate change = wage - lag(wage)",
    "sort wage",
    "merge m:1 firm using firms",
    "save SAVED, replace",
]
UNDONE = ("collapse", "by ", "sort", "merge")


def in_tabdat(file: Path) -> Figures:
    with Kernel("tabdat", file.parent) as kernel:
        source = f"{file.name}, lazy engine=spark"
        yield from kernel.timed((name, cells["tabdat"].replace("FILE", source)) for name, cells in CELLS.items())


def in_pyspark(file: Path) -> Figures:
    with Kernel("pyspark", file.parent) as kernel:
        kernel.milliseconds(SETUP)
        cells = (cell.replace("FILE", str(file.resolve())) for cell in PYSPARK)
        yield from kernel.timed(zip(CELLS, cells, strict=True))


def account(path: str) -> list[dict[str, Any]]:
    """Read the server's own account of its work, which it keeps a moment behind."""
    time.sleep(0.5)
    root = (Path(os.environ["TABDAT_SPARK_FOLDER"]) / "ui").read_text().strip() + "/api/v1/applications"
    with urllib.request.urlopen(root) as applications:
        application = json.load(applications)[0]["id"]
    with urllib.request.urlopen(f"{root}/{application}/{path}") as answer:
        return list(json.load(answer))


def totals() -> tuple[int, int]:
    """Give the newest query's number, and the bytes that the executors have shuffled."""
    newest = max((query["id"] for query in account("sql?details=false&length=100000")), default=-1)
    return newest, sum(executor["totalShuffleWrite"] for executor in account("allexecutors"))


def costs(file: Path, copies: int, left_out: list[str]) -> None:
    """Run each command on a folder of links to one file, in the bucket that the kernel cannot open."""
    folder = Path(os.environ["TABDAT_SPARK_FOLDER"]) / "unseen" / f"workers-{copies}"
    folder.mkdir()
    for copy in range(copies):
        os.link(file, folder / f"{copy}.parquet")
    print(f"| {copies} x {file.name} | jobs | s | MiB shuffled | KiB to the kernel | kernel's peak, MiB |")
    print("|---|" + "--:|" * 5)
    with Kernel("tabdat", file.parent) as kernel:
        kernel.milliseconds("sql select i::INT as firm, i % 7 as kind from range(100000) t(i) into firms")
        for command in [f'use "s3://bucket/{folder.name}/", lazy engine=spark', *COMMANDS]:
            if command.startswith(tuple(left_out)):
                continue
            if command.startswith("logit"):
                kernel.milliseconds("generate high = wage > 50000")
            (newest, shuffled), read = totals(), kernel.bytes_read()
            seconds = kernel.milliseconds(command.replace("SAVED", f'"s3://bucket/saved-{copies}/"')) / 1000
            read, shuffled = kernel.bytes_read() - read, totals()[1] - shuffled
            jobs = sum(
                q["id"] > newest and bool(q["successJobIds"]) for q in account("sql?details=false&length=100000")
            )
            figures = f"{jobs} | {seconds:.1f} | {shuffled / 2**20:,.0f} | {read / 1024:,.0f}"
            print(f"| `{command}` | {figures} | {kernel.peak_mebibytes():.0f} |", flush=True)
            if command.startswith(UNDONE):
                kernel.milliseconds("undo")
    print()


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--spark-env", type=Path, required=True)
    parser.add_argument("--copies", type=int, nargs="*", default=[2, 20], help="the sizes of the tables for the costs")
    parser.add_argument("--without", nargs="*", default=[], help="leave out the commands that start so")
    arguments = parser.parse_args()
    with workplace(arguments) as folder:
        prefix = Path(os.environ["JUPYTER_PATH"]).parents[1]
        install = ["-m", "ipykernel", "install", "--name", "pyspark", "--prefix", str(prefix)]
        subprocess.run([arguments.spark_env.resolve() / "bin/python", *install], check=True, capture_output=True)
        file = workers(folder, arguments.rows)
        contestants = {"TabDat on Spark": partial(in_tabdat, file), "PySpark": partial(in_pyspark, file)}
        if arguments.rounds > 0:
            for contestant in contestants.values():
                list(contestant())
            compare(dict(contestants), arguments.rounds)
        for copies in arguments.copies:
            costs(file, copies, arguments.without)


if __name__ == "__main__":
    main()
