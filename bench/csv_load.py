"""Times `use` on a large CSV file against DuckDB's own read_csv.

Both run in the same binary, so they use the same DuckDB, and both end with the rows in a table.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BYTES_IN_ROW = 122
SURVEY = """
select range as id, hash(range, 1) % 90 as age, hash(range, 2) % 5 as kids,
  round(hash(range, 3) % 20000000 / 100, 2) as income, round(hash(range, 4) % 10000 / 10000, 4) as weight,
  hash(range, 5) / 2^62 - 2 as score, ['north', 'south', 'east', 'west', null][1 + (hash(range, 6) % 5)::int] as region,
  'person ' || hash(range, 7) % 1000000 as name,
  'visit ' || hash(range, 8) % 20 || ', ward ' || hash(range, 9) % 50 as comment, hash(range, 10) % 2 = 0 as insured,
  date '1935-01-01' + (hash(range, 11) % 32000)::int as born,
  timestamp '2020-09-13' + to_seconds((hash(range, 12) % 100000000)::int) as seen
from range({rows})
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float


def run(binary: Path, *commands: str) -> Cost:
    arguments = [part for command in commands for part in ("-c", command)]
    start = time.perf_counter()
    process = subprocess.Popen([binary, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{commands} failed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path(__file__).parent.parent / "bin" / "tabdat")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, rows = Path(folder, "survey.csv"), options.megabytes * 1_000_000 // BYTES_IN_ROW
        run(options.binary, f'sql """{SURVEY.format(rows=rows)}""" into survey', f'export "{path}"')
        print(f"{path.stat().st_size / 1e6:,.0f} MB, {rows:,} rows, 12 columns; medians of {options.repeats}\n")
        loads = {"use": f'use "{path}"', "read_csv": f"sql from read_csv('{path}') into survey"}
        rounds = [{name: run(options.binary, load) for name, load in loads.items()} for _ in range(options.repeats)]
    medians = {name: [statistics.median(costs[name][i] for costs in rounds) for i in range(3)] for name in loads}
    medians["ratio"] = [ours / theirs for ours, theirs in zip(medians["use"], medians["read_csv"], strict=True)]
    print("| Loader | Seconds | CPU seconds | Peak MiB |\n|---|--:|--:|--:|")
    for name, figures in medians.items():
        print(f"| {name} | " + " | ".join(f"{figure:,.2f}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
