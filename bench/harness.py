"""What the benchmarks that drive real kernels share: their data, a timed kernel, and their tables."""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from jupyter_client.manager import start_new_kernel
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

WORKERS = """
select n as id, (hash(n, 'firm') % 100000)::int as firm, (2000 + hash(n, 'year') % 25)::int as year,
  ['north', 'south', 'east', 'west', 'central'][1 + (hash(n, 'region') % 5)::int] as region,
  'sector_' || hash(n, 'sector') % 40 as sector, if(hash(n, 'sex') % 2 = 0, 'F', 'M') as sex,
  (16 + hash(n, 'age') % 60)::int as age, (hash(n, 'kids') % 5)::int as kids, (hash(n, 'educ') % 20)::int as educ,
  if(hash(n, 'paid') % 50 = 0, null, hash(n, 'wage') % 10000000 / 100) as wage,
  hash(n, 'hours') % 6000 / 100 as hours, hash(n, 'score') % 100000 / 1000 as score
from range({rows}) rows(n)
"""
TOTAL, MEMORY = "all cells", "peak memory, MiB"

Figures = Iterator[tuple[str, float]]


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", default="bin/tabdat")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--data", type=Path, help="keep the generated files in this folder, for later runs")
    return parser


@contextmanager
def workplace(arguments: argparse.Namespace) -> Iterator[Path]:
    """Register the binary's kernel out of the user's way, and give the folder for data."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([arguments.binary, "install", "--prefix", folder], check=True, capture_output=True)
        os.environ.update(JUPYTER_PATH=f"{folder}/share/jupyter", IPYTHONDIR=folder)
        data = arguments.data or Path(folder)
        data.mkdir(parents=True, exist_ok=True)
        yield data


def generate(path: Path, query: str) -> Path:
    if not path.exists():
        duckdb.execute(f"copy ({query}) to ?", [str(path)])
    return path


class Kernel:
    def __init__(self, name: str, folder: Path) -> None:
        self.manager, self.client = start_new_kernel(kernel_name=name, cwd=str(folder), stderr=subprocess.DEVNULL)

    def __enter__(self) -> "Kernel":
        return self

    def __exit__(self, *_: object) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel()

    def milliseconds(self, cell: str) -> float:
        began = time.perf_counter()
        reply = self.client.execute_interactive(cell, timeout=1800, output_hook=lambda _: None)["content"]
        if reply["status"] != "ok":
            raise RuntimeError(f"{cell[:200]}: {reply.get('evalue')}")
        return 1000 * (time.perf_counter() - began)

    def cpu_milliseconds(self) -> float:
        """Add up the time that the kernel's threads have run so far."""
        assert isinstance(self.manager.provisioner, LocalProvisioner)
        tasks = Path(f"/proc/{self.manager.provisioner.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e6

    def bytes_read(self) -> int:
        """Count all that the kernel has read so far, from files and from the network."""
        assert isinstance(self.manager.provisioner, LocalProvisioner)
        return int(Path(f"/proc/{self.manager.provisioner.pid}/io").read_text().split()[1])

    def peak_mebibytes(self) -> float:
        """Add up the peaks of the kernel and of its children, such as the Polars worker."""
        assert isinstance(self.manager.provisioner, LocalProvisioner)
        pids = [str(self.manager.provisioner.pid)]
        for children in Path(f"/proc/{pids[0]}/task").glob("*/children"):
            pids += children.read_text().split()
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in pids]
        return sum(int(peak) for peak in re.findall(r"VmHWM:\s+(\d+)", "".join(statuses))) / 1024

    def timed(self, cells: Iterable[tuple[str, str]]) -> Figures:
        total = 0.0
        for name, cell in cells:
            took = self.milliseconds(cell)
            total += took
            yield name, took
        yield TOTAL, total
        yield MEMORY, self.peak_mebibytes()


def compare(contestants: dict[str, Callable[[], Figures]], rounds: int) -> None:
    """Run the contestants in turns, so that a noisy spell falls on all, and print each figure's median."""
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for name, contestant in contestants.items():
            for figure, value in contestant():
                figures[figure][name].append(value)
    print("| ms | " + " | ".join(contestants) + " |\n|---|" + "--:|" * len(contestants))
    for figure, values in figures.items():
        print(f"| {figure} | " + " | ".join(f"{statistics.median(values[name]):,.0f}" for name in contestants) + " |")
    print(flush=True)
