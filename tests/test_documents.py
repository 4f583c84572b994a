"""Whole notebooks, through nbconvert, papermill and jupyter console."""

import shutil
import subprocess
import sys

import nbformat
import pexpect
import pytest
from clients import NOTEBOOKS, TIMEOUT, execute_notebook, program, python_tool, table_rows, write_notebook

ANALYSIS = ("use penguins.csv", "tabulate species island", "bar species")


@pytest.mark.parametrize("name", sorted(path.name for path in NOTEBOOKS.glob("*.ipynb")))
def test_example_runs(tmp_path, name):
    copy = shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    cells = [cell for cell in execute_notebook(copy / name).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells)
    assert any("<table" in output.data.get("text/html", "") for cell in cells for output in cell.outputs)


def test_notebook_holds_the_table_and_the_chart(folder):
    _, table, chart = execute_notebook(write_notebook(folder / "a.ipynb", *ANALYSIS)).cells
    assert table_rows(table.outputs[0].data["text/html"])[0][:4] == ["Adelie", "44", "56", "52"]
    assert chart.outputs[0].data["image/png"].startswith("iVBORw0KGgo")


def test_saved_notebook_holds_no_progress_bar(folder):
    slow = "sql select sleep_ms(1500) as slept, 6 * 7 as answer"
    [cell] = execute_notebook(write_notebook(folder / "a.ipynb", f"{slow}\n{slow}")).cells
    assert [table_rows(output.data["text/html"]) for output in cell.outputs] == [[[".", "42"]]] * 2


def test_pdf_has_tables_and_charts(folder):
    program("xelatex")
    write_notebook(folder / "a.ipynb", *ANALYSIS, r"sql select upper('50% & $5 #1 {x} \end') as special")
    python_tool("nbconvert", "--to", "pdf", "--execute", "a.ipynb", cwd=folder)
    text = subprocess.check_output([program("pdftotext"), "-layout", "a.pdf", "-"], cwd=folder, text=True)
    assert ["Adelie", "44", "56", "52", "152"] in [line.split() for line in text.splitlines()]
    assert r"50% & $5 #1 {X} \END" in text
    assert " image " in subprocess.check_output([program("pdfimages"), "-list", "a.pdf"], cwd=folder, text=True)


def test_papermill_sets_parameters(folder):
    defaults = nbformat.v4.new_code_cell('n = 1\nfile = "none.csv"\nplace = "x"', metadata={"tags": ["parameters"]})
    write_notebook(folder / "a.ipynb", defaults, "use $file", "head $n", "display $place")
    (folder / "penguins.csv").rename(folder / "my penguins.csv")
    place = 'Zürich, "東京" C:\\new'
    parameters = ["-p", "n", "5", "-p", "file", "my penguins.csv", "-p", "place", place]
    python_tool("papermill", "-l", "python", *parameters, "a.ipynb", "b.ipynb", cwd=folder)
    *_, head, display = nbformat.read(folder / "b.ipynb", as_version=4).cells
    assert len(table_rows(head.outputs[0].data["text/html"])) == 5
    assert display.outputs[0].data["text/plain"] == place


def test_console(folder):
    # The console hands a PNG to the image viewer that it is given.
    viewer = [f"--ZMQTerminalInteractiveShell.stream_image_handler={word}" for word in ("tee", "chart.png")]
    arguments = ["--kernel=tabdat", "--simple-prompt", "--ZMQTerminalInteractiveShell.image_handler=stream", *viewer]
    command = ["-m", "jupyter_console", *arguments]
    with pexpect.spawn(sys.executable, command, cwd=folder, encoding="utf-8", timeout=TIMEOUT) as console:
        for number, line in enumerate(ANALYSIS, 1):
            console.expect_exact(f"In [{number}]")
            console.sendline(line)
            if line.startswith("tabulate"):
                console.expect(r"Adelie\W+44\W+56\W+52")
        # A console ignores display updates, and must still get a result that followed a progress bar.
        console.expect_exact("In [4]")
        console.sendline("sql select sleep_ms(1500) as slept, 6 * 7 as answer")
        console.expect_exact("running for")
        console.expect_exact("42")
        console.expect_exact("In [5]")
        console.sendeof()
        console.expect_exact("really want to exit")
        console.sendline("y")
        console.expect(pexpect.EOF)
    assert (folder / "chart.png").read_bytes().startswith(b"\x89PNG")
