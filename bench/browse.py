"""Time what the grid of browse asks of the kernel, on 100 million rows and on 5,000 columns.

    .env/bin/python bench/browse.py [--rounds 3]

A page is the 50 rows and 20 columns that the grid asks for at once. It is timed at five scattered places.
"""

import statistics
import time
from functools import partial
from pathlib import Path
from typing import Any

from harness import MEMORY, WORKERS, Figures, Kernel, compare, generate, options, workplace

WIDE_ROWS, WIDE_COLUMNS = 20_000, 5_000
PLACES = (0.99, 0.13, 0.58, 0.31, 0.77)


class Grid:
    def __init__(self, kernel: Kernel) -> None:
        self.client = kernel.client
        shown: list[dict[str, Any]] = []
        self.client.execute_interactive("browse", timeout=1800, output_hook=shown.append)
        [data] = [message["content"]["data"] for message in shown if message["msg_type"] == "display_data"]
        self.view = data["application/vnd.tabdat.grid+json"]["view"]
        self.send("comm_open", {"target_name": "tabdat"})

    def send(self, kind: str, content: dict[str, Any]) -> None:
        self.client.shell_channel.send(self.client.session.msg(kind, {"comm_id": "grid", **content}))

    def ask(self, **window: Any) -> tuple[float, dict[str, Any]]:
        began = time.perf_counter()
        self.send("comm_msg", {"data": {"window": {"view": self.view, **window}}})
        while (message := self.client.get_iopub_msg(timeout=1800))["msg_type"] != "comm_msg":
            pass
        answer = message["content"]["data"]
        assert "error" not in answer, answer
        return 1000 * (time.perf_counter() - began), answer

    def timed(self, name: str, **arrangement: Any) -> Figures:
        took, described = self.ask(**arrangement)
        yield name, took
        rows, columns = described["totalRows"], max(0, len(described["variables"]) - 20)
        windows = [{"firstRow": int(rows * place), "firstColumn": int(columns * place)} for place in PLACES]
        pages = [self.ask(rows=50, columns=20, **window, **arrangement)[0] for window in windows]
        yield f"{name}: a page", statistics.median(pages)


def one_round(folder: Path, load: str) -> Figures:
    with Kernel("tabdat", folder) as kernel:
        kernel.milliseconds(load)
        grid = Grid(kernel)
        yield from grid.timed("open")
        yield from grid.timed("filter", filter="age > 70")
        yield from grid.timed("sort", sort=[{"name": "wage"}])
        yield MEMORY, kernel.peak_mebibytes()


def main() -> None:
    parser = options(__doc__)
    parser.set_defaults(rows=100_000_000, rounds=3)
    arguments = parser.parse_args()
    with workplace(arguments) as folder:
        long = generate(folder / f"workers-{arguments.rows}.parquet", WORKERS.format(rows=arguments.rows))
        more = ", ".join(f"(hash(id, {n}) % 1000)::int as v{n}" for n in range(WIDE_COLUMNS - 12))
        wide = generate(folder / "wide-workers.parquet", f"select *, {more} from ({WORKERS.format(rows=WIDE_ROWS)})")
        loads = {
            "long": f"use {long.name}",
            "long, lazy and filtered": f"use {long.name}, lazy\nkeep if kids > 0",
            "wide": f"use {wide.name}",
        }
        compare({name: partial(one_round, folder, load) for name, load in loads.items()}, arguments.rounds)


if __name__ == "__main__":
    main()
