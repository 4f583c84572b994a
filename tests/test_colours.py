"""How nbconvert and Pandoc colour code, with TabDat installed and without."""

import re
import shutil
import subprocess

import nbformat
import pytest
from bs4 import BeautifulSoup
from clients import BINARY, ROOT, execute_notebook, program, python_tool, write_notebook

# Each coloured piece stands between « and », after a letter for its kind: keyword, comment, string, option or macro.
SAMPLE = """\
«c# a comment»
«c* another»
«ktable1» `body mass` «kif» sex == «s"a // b"», «oby»(species) «c// the rest»
«kby» species: «kquietly» «kmy_program» «m$x» «c# the rest»
«kregress» y i.a # i.b «c/// goes on»
  x, «orobust»
«kuse» data/*.parquet
«c/* a /* nested */ comment»
«cof two lines */» «kcount»
«kmerge» m:1 id
«kforeach» v «kin» a b {
  «klabel» variable x penguin's
}
«ksql» «s\"\"\"»
a # b «c-- why»
«s\"\"\"»
n = x
«kflow»"""
CODE = re.sub("«.|»", "", SAMPLE)
PYGMENTS = {"k": "k", "c1": "c", "s": "s", "na": "o", "nv": "m"}
PANDOC = {"kw": "k", "co": "c", "st": "s", "at": "o", "pp": "m"}


def marked(code, kinds):
    """Write a coloured block as SAMPLE is written."""
    for span in code.select("span[class]"):
        if kind := kinds.get(span["class"][0]):
            span.string = re.sub(r"\S(.*\S)?", rf"«{kind}\g<0>»", span.get_text())
    return code.get_text().strip()


def exported(path):
    python_tool("nbconvert", "--to", "html", path.name, cwd=path.parent)
    return BeautifulSoup(path.with_suffix(".html").read_text(), "html.parser")


def test_nbconvert_colours_html_and_latex(folder):
    page = exported(write_notebook(folder / "a.ipynb", CODE))
    assert marked(page.select_one(".highlight pre"), PYGMENTS) == SAMPLE
    python_tool("nbconvert", "--to", "latex", "a.ipynb", cwd=folder)
    assert r"\PY{k}{table1}" in (folder / "a.tex").read_text()


def test_pandoc_colours_alike():
    command = [program("pandoc"), "--syntax-definition", ROOT / "internal/exports/quarto/tabdat.xml"]
    page = subprocess.check_output(command, input=f"```tabdat\n{CODE}\n```", text=True)
    assert marked(BeautifulSoup(page, "html.parser").code, PANDOC) == SAMPLE


def test_a_chart_keeps_its_alt_text(folder):
    label = """<b> & "c" onload='x'"""
    cells = ("use penguins.csv", f"rename sex `{label}`\nbar `{label}`")
    alt = execute_notebook(write_notebook(folder / "a.ipynb", *cells)).cells[1].outputs[-1].metadata["image/png"]["alt"]
    assert label in alt and exported(folder / "a.ipynb").img["alt"] == alt


@pytest.mark.parametrize("state", ["installed", "uninstalled", "deleted", "not ours"])
def test_a_released_notebook_is_coloured_by_us_or_else_as_stata(folder, monkeypatch, state):
    data = folder / 'Zoë\'s "data"'
    for name, path in {"JUPYTER_DATA_DIR": data, "JUPYTER_CONFIG_DIR": folder / "settings"}.items():
        monkeypatch.setenv(name, str(path))
    subprocess.run([BINARY, "install"], check=True, capture_output=True)
    notebook = nbformat.read(ROOT / "tests/released/e117c09/notebook.ipynb", as_version=4)
    if state == "uninstalled":
        subprocess.run([BINARY, "uninstall"], check=True, capture_output=True)
    elif state == "deleted":
        shutil.rmtree(data)
    elif state == "not ours":
        notebook.metadata.kernelspec.language = "stata"
    nbformat.write(notebook, folder / "a.ipynb")
    assert exported(folder / "a.ipynb").select(".hl-tabdat .k" if state == "installed" else ".hl-stata .k")
