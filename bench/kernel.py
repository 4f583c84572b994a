"""Time the kernel itself against ipykernel: start-up, a trivial cell, and completion.

    .env/bin/python bench/kernel.py [--binary bin/tabdat] [--rounds 7]

Both kernels are driven by jupyter_client, in turns. Each figure is a median, and includes the client's own time.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from jupyter_client.manager import start_new_kernel

VARIABLES = [f"v{number:04}" for number in range(5000)]
REPEATS = 50


@dataclass
class Contestant:
    kernel: str
    first_result: str
    cells: dict[str, str]
    define_variables: str
    before_name: str


CONTESTANTS = {
    "tabdat": Contestant(
        "tabdat",
        "sql select 1 as ready",
        {"cell that assigns": "let a = 1", "cell that shows a value": "display 1 + 1"},
        "quietly sql select " + ", ".join(f"1 as {name}" for name in VARIABLES) + " into wide",
        "summarize ",
    ),
    "ipykernel": Contestant(
        "python3",
        "import duckdb; duckdb.sql('select 1 as ready').fetchall()",
        {"cell that assigns": "a = 1", "cell that shows a value": "1 + 1"},
        f"globals().update(dict.fromkeys({VARIABLES}, 1))",
        "",
    ),
}


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def one_round(contestant: Contestant, folder: str) -> Iterator[tuple[str, float]]:
    def run(code: str) -> None:
        reply = client.execute_interactive(code, timeout=120, output_hook=lambda _: None)["content"]
        assert reply["status"] == "ok", reply

    def complete(begun: str) -> None:
        reply = client.complete(contestant.before_name + begun, reply=True, timeout=120)
        assert reply["content"]["matches"], reply

    began = time.perf_counter()
    manager, client = start_new_kernel(kernel_name=contestant.kernel, cwd=folder, stderr=subprocess.DEVNULL)
    try:
        run(contestant.first_result)
        yield "start to first result", 1000 * (time.perf_counter() - began)
        for name, code in contestant.cells.items():
            yield name, milliseconds(partial(run, code), REPEATS)
        run(contestant.define_variables)
        yield "completion, 100 of 5,000 names", milliseconds(partial(complete, "v12"), 5)
        yield "completion, all 5,000 names", milliseconds(partial(complete, "v"), 5)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="bin/tabdat")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([arguments.binary, "install", "--prefix", folder], check=True, capture_output=True)
        os.environ.update(JUPYTER_PATH=f"{folder}/share/jupyter", IPYTHONDIR=folder)
        for _ in range(arguments.rounds):
            for name, contestant in CONTESTANTS.items():
                for figure, value in one_round(contestant, folder):
                    times[figure][name].append(value)
    print("| ms | TabDat | ipykernel | ratio |\n|---|--:|--:|--:|")
    for figure, values in times.items():
        ours, theirs = (statistics.median(values[name]) for name in CONTESTANTS)
        print(f"| {figure} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
