"""Show how TabDat's time grows with the rows, with the number of commands and with the columns."""

from functools import partial
from pathlib import Path

from analysis import analysis, workers
from harness import MEMORY, TOTAL, Figures, Kernel, compare, generate, options, workplace

WITHOUT_COPY = ["generate pay = wage * hours", "rename pay earned", "drop score", "head", "tail", "undo"]


def by_rows(file: Path, use_options: str) -> Figures:
    yield from (
        (name, value)
        for name, value in analysis("tabdat", file, use_options, "set memory 1GB")
        if name in (TOTAL, MEMORY)
    )


def without_copy(file: Path) -> Figures:
    with Kernel("tabdat", file.parent) as kernel:
        kernel.milliseconds(f"use {file.name}")
        yield from kernel.timed((f"`{cell}`", cell) for cell in WITHOUT_COPY)


def by_commands(file: Path, count: int) -> Figures:
    with Kernel("tabdat", file.parent) as kernel:
        kernel.milliseconds(f"use {file.name}")
        chain = "".join(f"quietly replace wage = wage + 1 if wage > {n}\n" for n in range(count))
        yield "chained `replace`, then `summarize`", kernel.milliseconds(chain + "summarize wage")


def by_columns(folder: Path, count: int) -> Figures:
    columns = ", ".join(f"hash(n, {column}) % 1000 / 10 as v{column}" for column in range(count))
    file = generate(folder / f"columns-{count}.parquet", f"select {columns} from range(1000) t(n)")
    with Kernel("tabdat", folder) as kernel:
        kernel.milliseconds(f"set max_rows {count}")
        cells = [
            f"use {file.name}",
            "summarize",
            "codebook",
            "across numeric: replace @ = @ + 1",
            "sort v1",
            "save copy.parquet, replace",
        ]
        yield from kernel.timed((f"`{cell.split()[0]}`", cell) for cell in cells)


def main() -> None:
    arguments = options(__doc__).parse_args()
    with workplace(arguments) as folder:
        files = {f"{rows:,} rows": workers(folder, rows) for rows in (arguments.rows, 10 * arguments.rows)}
        modes = ["", ", lazy"]
        compare(
            {size + mode: partial(by_rows, file, mode) for mode in modes for size, file in files.items()},
            arguments.rounds,
        )
        compare({size: partial(without_copy, file) for size, file in files.items()}, arguments.rounds)
        small = workers(folder, 100_000)
        compare(
            {f"{count:,} commands": partial(by_commands, small, count) for count in (250, 1000, 4000)}, arguments.rounds
        )
        compare(
            {f"{count:,} columns": partial(by_columns, folder, count) for count in (1250, 2500, 5000)}, arguments.rounds
        )


if __name__ == "__main__":
    main()
