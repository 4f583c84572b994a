"""Running cells again, through Jupyter's client."""

import shutil

import nbformat
import pytest
from clients import ENDLESS, NOTEBOOKS, Kernel, names


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_each_example_gives_its_first_output_from_any_cell_down(path, tmp_path):
    shutil.copytree(NOTEBOOKS / "data", tmp_path / "data")
    cells = [(cell.id, cell.source) for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    with Kernel(tmp_path) as kernel:
        kernel.tell(cells)
        first = [kernel.run(text, cell).text for cell, text in cells]
        assert kernel.tell(cells) == [] and "stale" not in "".join(first)
        for start in reversed(range(len(cells))):
            for (cell, text), wanted in zip(cells[start:], first[start:], strict=True):
                shown = kernel.run(text, cell).text.splitlines()
                asides = ("Took back this cell", "These are the data as at")
                assert [line for line in shown if not line.startswith(asides)] == wanted.splitlines(), (start, text)
            assert kernel.tell(cells) == []


def test_rerun_takes_back_the_cell(penguins):
    first = penguins.ok("generate kg = body_mass / 100\nkeep if kg > 50", cell="a")
    second = penguins.ok("generate kg = body_mass / 1000\nkeep if kg > 4", cell="a")
    assert len(second.text.splitlines()) == len(first.text.splitlines()) + 1
    assert "172" in penguins.ok("count", cell="b").text
    penguins.ok("generate kg = 1", cell="a")
    assert "344" in penguins.ok("count").text


def test_rerun_takes_back_a_cell_that_failed_halfway(penguins):
    assert penguins.run("generate a = 1\ngenerate b = nothing", cell="a").reply["status"] == "error"
    penguins.ok("generate a = 1\ngenerate b = a", cell="a")


def test_running_down_from_an_edited_cell_equals_a_fresh_run(penguins):
    cells = [
        "keep if beak_depth > 20",
        "replace body_mass = body_mass / 1000",
        "generate k = body_mass * 2",
        "summarize k",
    ]
    for number, text in enumerate(cells):
        penguins.ok(text, cell=f"c{number}")
    cells[0] = "keep if beak_depth > 18"
    again = [penguins.ok(text, cell=f"c{number}") for number, text in enumerate(cells)]
    assert "3 later cells must run again" in again[0].text
    with Kernel(penguins.folder) as fresh:
        assert (
            again[-1].text == fresh.ok("\n".join(["quietly {", "use penguins.csv", *cells[:-1], "}", cells[-1]])).text
        )


def test_what_a_console_did_is_named_when_it_is_taken_back(penguins):
    penguins.ok("generate x = 1", cell="a")
    penguins.ok("drop sex")
    assert "1 command from a console:\ndrop sex" in penguins.ok("generate x = 2", cell="a").text


def test_a_note_follows_a_syntax_error_within_a_loop(penguins):
    penguins.ok("generate x = 1", cell="a")
    done = penguins.run("foreach v of varlist body_mass {\nreplace $v = *\n}", cell="a")
    assert done.reply["ename"] == "SyntaxError" and "The data are again those of this cell's last run." in done.text


@pytest.mark.parametrize("between, cell", [("", None), ("", "other"), ("set rerun off", "a")])
def test_other_cells_run_on_the_present_data(penguins, between, cell):
    penguins.ok("generate x = 1", cell="a")
    penguins.ok(between, cell="b")
    done = penguins.run("generate x = 2", cell=cell)
    assert done.reply["ename"] == "TargetExists" and "hint:" in done.traceback


def test_failed_rerun_loses_nothing(penguins):
    penguins.ok("generate x = 1", cell="a")
    assert penguins.run("generate x = (", cell="a").reply["ename"] == "SyntaxError"
    assert "x" in names(penguins)
    assert penguins.interrupted(f"{ENDLESS}\ngenerate x = 2", cell="a").reply["ename"] == "Interrupted"
    assert "x" in names(penguins)
    penguins.ok("generate x = 3", cell="a")
