"""Mixed cells from two clients, with interrupts and reconnects. make soak runs 10,000 under the race detector."""

import os
import random
import re
import signal
import time

import psutil
from clients import ENDLESS, TIMEOUT, Client, Kernel

CELLS = int(os.environ.get("TABDAT_SOAK_CELLS", "400"))
SEED = int(os.environ.get("TABDAT_SOAK_SEED", "1"))
IDENTITIES = 5
# Enough changes to fill the bounded undo history, so that both measurements see it full.
SETTLE = "use penguins.parquet\n" + "collapse mean body_mass, by(species)\nuse penguins.parquet\n" * 60

WORK = [
    "use penguins.csv",
    "use penguins.parquet",
    "use penguins.parquet, lazy",
    "use penguins.parquet, lazy engine=polars\nsummarize body_mass",
    "use penguins.parquet\ngenerate kg = body_mass / 1000\nkeep if kg > 4\nundo",
    "use penguins.parquet\nreplace body_mass = body_mass + 1\nsort body_mass\nhead",
    "use penguins.parquet\ncollapse mean body_mass, by(species)",
    "use penguins.parquet\ntabulate species island, row\nby sex: summarize",
    "use penguins.parquet\nregress body_mass flipper_length i.species",
    "use penguins.parquet\nsave copy.parquet, replace",
    "sql select i, i % 7 as g from range(20000) t(i) into numbers",
    "use penguins.csv\nstore birds\nappend birds\nby species (body_mass): generate last = lag(body_mass)\nundo",
    'use penguins.parquet\nreplace island = upper(island)\ncount if island == "DREAM"\nby island: keep in 1',
    "sql select i, i % 7 as g from range(100000) t(i) into long\nby g: generate m = mean(i)\njoin long on i\ncodebook",
    "describe\ncount\nstatus",
    "use penguins.parquet\nsort body_mass\nbrowse",
    "help tabulate",
]
RARE = ["use penguins.parquet\nbar species", ENDLESS]
MISTAKES = {"summarize nothing": "UnknownVariable", "use nothing.csv": "FileError"}


def marks(messages):
    shown = "\n".join(m["content"]["data"]["text/plain"] for m in messages if "data" in m["content"])
    return re.findall(r"MARK-\d+-\d", shown)


def play(kernel, sender, listener, rng, number):
    """Run one cell between two marks, and check that both clients hear the same, in order."""
    roll = rng.random()
    body = rng.choice(RARE if roll < 0.03 else list(MISTAKES) if roll < 0.13 else WORK)
    interrupt = body == ENDLESS or rng.random() < 0.05
    code = f"display \"MARK-{number}-1\"\n{body}\nsql select 'MARK-{number}-2' as mark"
    request = sender.send(code, cell=f"cell-{number // 2 % IDENTITIES}", stop_on_error=False)
    heard = sender.heard(request)
    messages = [next(heard)]
    if interrupt:
        time.sleep(rng.random() * 0.02)
        kernel.manager.signal_kernel(signal.SIGINT) if rng.random() < 0.5 else kernel.manager.interrupt_kernel()
    messages += heard
    reply = sender.reply(request)
    assert [m["msg_id"] for m in listener.heard(request)] == [m["msg_id"] for m in messages]

    both = [f"MARK-{number}-1", f"MARK-{number}-2"]
    if interrupt and reply.get("ename") == "Interrupted":
        assert marks(messages) in ([], both[:1]), code
    else:
        assert reply.get("ename") == MISTAKES.get(body), (code, reply)
        assert marks(messages) == (both[:1] if body in MISTAKES else both), code
    if interrupt:
        absorb_interrupt(kernel, sender)


def absorb_interrupt(kernel, client):
    """An interrupt that came too late for its cell must not be taken for a fault in the next."""
    message = client.channels.session.msg("kernel_info_request", {})
    client.channels.control_channel.send(message)
    client.channels.get_control_msg(timeout=TIMEOUT)
    time.sleep(0.05)


def footprint(kernel, scratch, log):
    # An emptied cell gives up the state and the view that it kept.
    for number in range(IDENTITIES):
        kernel.ok("", cell=f"cell-{number}")
    kernel.ok(SETTLE, silent=True)
    tables = kernel.ok("sql select count(*) from duckdb_tables()").rows[0][0]
    process = psutil.Process(kernel.manager.provisioner.pid)
    return {
        "tables": int(tables),
        "files": sum(1 for _ in scratch.rglob("*")) + sum(1 for _ in kernel.folder.rglob("*")),
        "descriptors": process.num_fds(),
        "goroutines": goroutines(process, log),
        "MiB": process.memory_info().rss >> 20,
    }


def goroutines(process, log):
    seen = log.stat().st_size
    process.send_signal(signal.SIGUSR1)
    deadline = time.monotonic() + TIMEOUT
    while not (found := re.search(rb"goroutine profile: total (\d+)\n", log.read_bytes()[seen:])):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return int(found[1])


def test_memory_that_no_state_reaches_goes_back_to_the_system(folder):
    with Kernel(folder) as kernel:
        process = psutil.Process(kernel.manager.provisioner.pid)
        kernel.ok("use penguins.csv")
        at_first = process.memory_info().rss >> 20
        kernel.ok("sql select i, md5(i::varchar) as s from range(2000000) t(i) into long\nsort s")
        at_peak = process.memory_info().rss >> 20
        assert at_peak > at_first + 200
        kernel.ok("undo 2\ndrop table long")
        deadline = time.monotonic() + TIMEOUT
        while (now := process.memory_info().rss >> 20) > at_first + 50:
            assert time.monotonic() < deadline, (at_first, at_peak, now)
            time.sleep(0.2)


def test_soak(folder, tmp_path_factory):
    rng, scratch, log = random.Random(SEED), tmp_path_factory.mktemp("scratch"), tmp_path_factory.mktemp("log") / "log"
    with log.open("wb") as stderr, Kernel(folder, stderr=stderr, TMPDIR=str(scratch)) as kernel:
        kernel.ok("use penguins.csv\nsave penguins.parquet\nsave copy.parquet")
        kernel.ok("\n".join(WORK))
        other, footprints = Client(kernel.manager), []
        for number in range(1, CELLS + 1):
            play(kernel, *rng.sample([kernel, other], 2), rng, number)
            if number % (CELLS // 4) == 0:
                kernel.ok("use penguins.parquet, lazy engine=polars\ncount")
                footprints.append(footprint(kernel, scratch, log))
                print(number, footprints[-1])
            elif rng.random() < 0.01:
                other.channels.stop_channels()
                other = Client(kernel.manager)
        other.channels.stop_channels()
        process = kernel.manager.provisioner.process

    assert process.wait(TIMEOUT) == 0 and "DATA RACE" not in log.read_text() and "panic:" not in log.read_text()
    assert not list(scratch.iterdir())
    # The first quarter warms caches up. The slack is for connections that are still closing, and for the allocators.
    early, late = footprints[1], footprints[-1]
    slack = {"tables": 0, "files": 0, "descriptors": 4, "goroutines": 8, "MiB": early["MiB"] // 4}
    assert all(late[name] <= early[name] + slack[name] for name in late), footprints
