#!/usr/bin/env python3
"""Time spregress on places that lie at random in a square, each with its five nearest as neighbours.

    bench/spatial.py [--rows N] [--rounds N] [--binary bin/tabdat]

Each fit runs in a fresh kernel, and includes finding the neighbours. Memory is the peak resident set.
"""

from functools import partial
from pathlib import Path

from harness import MEMORY, Figures, Kernel, compare, options, workplace

# The wave across the map makes neighbours alike.
MAKE = """
set obs {rows}
seed 1
foreach name in east north {{
  generate $name = runiform()
}}
foreach name in x1 x2 x3 {{
  generate $name = rnormal()
}}
generate y = x1 - x2 + abs(mod(40 * (east + north), 2) - 1) * 3 + rnormal()
"""
MODELS = ["model(lag)", "model(error)", "model(sarar)", "model(sarar) robust"]


def fit(model: str, rows: int, folder: Path) -> Figures:
    with Kernel("tabdat", folder) as kernel:
        kernel.milliseconds(MAKE.format(rows=rows))
        yield "fit", kernel.milliseconds(f"spregress y x1 x2 x3, coord(north east) {model}")
        yield MEMORY, kernel.peak_mebibytes()


def main() -> None:
    parser = options(__doc__)
    parser.set_defaults(rows=100_000, rounds=3)
    arguments = parser.parse_args()
    with workplace(arguments) as folder:
        compare({model: partial(fit, model, arguments.rows, folder) for model in MODELS}, arguments.rounds)


if __name__ == "__main__":
    main()
