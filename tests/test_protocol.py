"""Jupyter's own conformance suite, and the life of the kernel's process."""

import signal
import time
from subprocess import DEVNULL

import jupyter_kernel_test
import psutil
import pytest
from clients import ENDLESS, TIMEOUT, Kernel


class TestConformance(jupyter_kernel_test.KernelTests):
    kernel_name = language_name = "tabdat"
    file_extension = ".td"
    completion_samples = [{"text": "summari", "matches": {"summarize"}}, {"text": "zzz", "matches": set()}]
    complete_code_samples = ["", "count", 'sql """select 1"""', "if 1 == 1\ncount\nend", "# it's a comment"]
    incomplete_code_samples = ['sql """select', "if 1 == 1", "foreach v in a b {", "summarize a ///", "/* note"]
    invalid_code_samples = ["end"]
    code_generate_error = "frobnicate"
    code_display_data = [{"code": "sql select 1", "mime": mime} for mime in ("text/html", "text/plain", "text/latex")]
    code_inspect_sample = "tabulate"

    # The suite tests history only on kernels that send execute_result, so its test is run here by name.
    def test_history(self):
        self.code_execute_result = [{"code": "sql select 42"}]
        self.code_history_pattern = "sql select 4?"
        self.supported_history_operations = ("tail", "range", "search")
        super().test_history()

    # TabDat shows everything as display_data: it has no streams, results, pager or clearing.
    test_execute_stdout = test_execute_stderr = test_execute_result = test_pager = test_clear_output = None


class TestWelcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "tabdat"
    support_iopub_welcome = True


def test_interrupt_leaves_the_data(penguins):
    assert penguins.interrupted(f"{ENDLESS} into never").reply["ename"] == "Interrupted"
    assert "344" in penguins.ok("count").text


def test_restart_starts_afresh(penguins):
    penguins.manager.restart_kernel()
    penguins.channels.wait_for_ready(TIMEOUT)
    done = penguins.run("count")
    assert (done.reply["ename"], done.reply["execution_count"]) == ("NoDataset", 1)


def test_exit_ends_the_cell_but_not_the_kernel(penguins):
    assert "344" not in penguins.ok("exit\ncount").text
    assert "344" in penguins.ok("count").text


def test_oversized_message_is_an_error_for_its_cell(penguins):
    assert penguins.run("#" * (33 << 20)).reply["ename"] == "LimitExceeded"
    assert "344" in penguins.ok("count").text


@pytest.mark.parametrize("ending", ["shutdown", signal.SIGTERM])
def test_busy_kernel_ends_cleanly(folder, tmp_path_factory, ending):
    scratch = tmp_path_factory.mktemp("scratch")
    with Kernel(folder, TMPDIR=str(scratch)) as kernel:
        kernel.ok("use penguins.csv\nsave penguins.parquet\nuse penguins.parquet")
        assert list(scratch.iterdir())
        next(kernel.heard(kernel.send(ENDLESS)))
        process = kernel.manager.provisioner.process
        kernel.channels.shutdown() if ending == "shutdown" else process.send_signal(ending)
        assert process.wait(TIMEOUT) == 0
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("name", ["old.parquet", "old.csv"])
def test_kill_during_save_leaves_the_old_file_whole(folder, tmp_path_factory, name):
    with Kernel(folder, stderr=DEVNULL, TMPDIR=str(tmp_path_factory.mktemp("scratch"))) as kernel:
        kernel.ok(f"use penguins.csv\nsave {name}")
        old, before = (folder / name).read_bytes(), set(folder.iterdir())
        kernel.ok("sql select i, hash(i) as a, hash(i, 1) as b from range(4000000) t(i) into big")
        process = psutil.Process(kernel.manager.provisioner.pid)
        kernel.send(f"save {name}, replace")
        deadline = time.monotonic() + TIMEOUT
        while not any(path.stat().st_size for path in set(folder.iterdir()) - before):
            assert time.monotonic() < deadline, "no bytes were written beside the old file"
            time.sleep(0.001)
        process.kill()
    assert (folder / name).read_bytes() == old


def test_bad_config_fails_the_cell_and_can_be_mended(folder):
    (folder / ".tabdat.toml").write_text("graph_format = 'bmp'\n")
    with Kernel(folder) as kernel:
        assert ".tabdat.toml" in kernel.run("use penguins.csv").traceback
        (folder / ".tabdat.toml").write_text("graph_format = 'png'\n")
        kernel.ok("use penguins.csv")
