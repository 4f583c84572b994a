"""What a release accepted and saved still works.

Each folder of released/ is named after a release's commit, and holds what that release's own program wrote:
the data files of saved.td, each NAME.jsonl from tabdat --json --keep-going NAME.td, a notebook that it ran,
and syntax.txt from its reference. Never write them again with a later program.
"""

import json
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from clients import BINARY, TIMEOUT, execute_notebook, table_rows

WORDING = {"text", "message", "hint"}


@pytest.fixture(params=sorted((Path(__file__).parent / "released").iterdir()), ids=lambda path: path.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


def outcomes(folder, *arguments):
    command = [BINARY, "--json", "--keep-going", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=TIMEOUT)
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_kept(then, now, place):
    """Fields may be added and sentences reworded. All else stays, but for a number's last digits."""
    if isinstance(then, dict):
        assert then.keys() <= now.keys(), place
        for field in then:
            if field in WORDING and then.get("command") != "display":
                assert isinstance(now[field], str), place
            else:
                assert_kept(then[field], now[field], f"{place}, {field}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for i, pair in enumerate(zip(then, now, strict=True)):
            assert_kept(*pair, f"{place} {i + 1}")
    elif isinstance(then, float):
        assert now == pytest.approx(then, rel=1e-8), place
    else:
        assert (now, isinstance(now, bool)) == (then, isinstance(then, bool)), place


def test_scripts_give_the_same_json(release):
    for recorded in release.glob("*.jsonl"):
        then = [json.loads(line) for line in recorded.read_text().splitlines()]
        assert_kept(then, outcomes(release, f"{recorded.stem}.td"), f"{recorded.name}, line")


def test_every_spelling_and_option_is_still_there(release):
    usages = [line.split("\t") for line in (release / "syntax.txt").read_text().splitlines()]
    spellings = [(name, usage) for names, usage in usages for name in names.split(", ")]
    helps = outcomes(release, *(word for name, _ in spellings for word in ("-c", f"help {name}")))
    for (name, usage), helped in zip(spellings, helps, strict=True):
        assert "error" not in helped, name
        usage_now = helped["text"].split("\n\n")[1]
        assert set(re.findall(r"[a-z]\w*", usage)) <= set(re.findall(r"[a-z]\w*", usage_now)), name


def test_notebook_gives_the_same_tables(release):
    def tables(notebook):
        pages = [output.data.get("text/html", "") for cell in notebook.cells for output in cell.outputs]
        return [row for page in pages for row in table_rows(page)]

    then = tables(nbformat.read(release / "notebook.ipynb", as_version=4))
    assert then and tables(execute_notebook(release / "notebook.ipynb")) == then
