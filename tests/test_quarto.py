"""Documents through Quarto, to HTML, PDF and Word. TABDAT_PICTURES=FOLDER keeps the documents."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from clients import BINARY, NOTEBOOKS, execute_notebook, program, table_rows

pytestmark = pytest.mark.quarto

FORMATS = ("html", "pdf", "docx")
HOSTILE = r"<script>alert(1)</script> **b** $5 & $6 \end{table} @fig-mass {{< meta title >}}"


def quarto(folder, *arguments):
    command = [*shlex.split(os.environ.get("TABDAT_QUARTO", "quarto")), *arguments]
    environment = os.environ | {"QUARTO_PYTHON": sys.executable}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "WARN" not in done.stderr, done.stderr[-3000:]


def render(source, *options):
    subprocess.run([BINARY, "install", "--quarto"], cwd=source.parent, check=True, capture_output=True)
    quarto(source.parent, "render", source.name, "-M", "latex-auto-install:false", "-M", "keep-tex:true", *options)
    if kept := os.environ.get("TABDAT_PICTURES"):
        shutil.copytree(source.parent, Path(kept, f"quarto-{source.stem}"), dirs_exist_ok=True)


def page_of(source):
    return BeautifulSoup(source.with_suffix(".html").read_text(), "html.parser")


def word_of(source):
    with zipfile.ZipFile(source.with_suffix(".docx")) as archive:
        return BeautifulSoup(archive.read("word/document.xml").decode().split("?>", 1)[1], "html.parser")


def text_of(source, form):
    if form == "pdf":
        text = subprocess.check_output([program("pdftotext"), "-raw", source.with_suffix(".pdf"), "-"], text=True)
    elif form == "docx":
        text = " ".join(paragraph.get_text() for paragraph in word_of(source).find_all("w:p"))
    else:
        page = page_of(source)
        for cell in page.select("td, th"):
            cell.append(" ")
        text = page.main.get_text()
    return " ".join(text.split())


@pytest.fixture(scope="module")
def report(installed, tmp_path_factory):
    """Quarto runs a .qmd once for each format, but it stores a notebook's outputs, and the other formats use those."""
    folder = tmp_path_factory.mktemp("quarto")
    shutil.copy(NOTEBOOKS / "data/penguins.csv", folder)
    shutil.copy(Path(__file__).parent / "quarto/report.qmd", folder)
    render(folder / "report.qmd", "--to", "html", "-M", "keep-ipynb:true")
    source = next(folder.glob("report.*ipynb*")).rename(folder / "report.ipynb")
    (folder / "report.qmd").unlink()
    render(source, "--to", "pdf,docx")
    return source


@pytest.mark.parametrize("form", FORMATS)
def test_text(report, form):
    text = text_of(report, form)
    for expected in (
        "The mean is 4201.8 grams",
        "See Table 1, Table 2, Table 3, Table 4, Table 5",
        ", Figure 1 and Figure 2.",
        "Table 1: Species by island",
        "Adelie 44 56 51 151",
        "Saved islands.csv.",
        "Linear regression of body_mass",
        "Left out 11 rows",
        "Table 4: Forty birds",
        "Figure 1: Mass and flippers",
        "Kept 342 rows",
        "Table 6: Without a label",
        "error: no variable named nope",
        "Figure 2: Two counts",
        "# the counts",
    ):
        assert expected in text
    parts = {"(a) By species", "(b) By island", "(a) The sexes", "(b) The islands"}
    assert set(re.findall(r"\([a-z]\) \w+ \w+", text)) == parts and "(c)" not in text
    assert "let hidden" not in text and "regress body_mass" not in text and "#|" not in text
    # Once in the prose, once in a table and once in a note.
    assert text.replace(" ", "").count(HOSTILE.replace(" ", "")) == 3


def test_html(report):
    page = page_of(report)
    table = page.select_one("#tbl-islands")
    assert table.select_one("th[colspan='3']").get_text() == "island" and "Saved" not in table.get_text()
    assert table_rows(str(table))[0] == ["Adelie", "44", "56", "51", "151"]
    [chart] = page.select("#fig-mass img")
    assert chart["alt"] == "Mass rises with the flipper" and not chart.get("height")
    assert page.find("span", "kw", string="table1") and page.find("span", "co", string="# the counts")
    assert not page.main.script


def test_pdf(report):
    latex = report.with_suffix(".tex").read_text()
    assert r"\multicolumn{3}{c}{island}" in latex
    assert r"\KeywordTok{table1}" in latex and r"\CommentTok{\# the counts}" in latex
    pdf = report.with_suffix(".pdf")
    listed = subprocess.check_output([program("pdfimages"), "-list", pdf], text=True)
    pictures = [line.split() for line in listed.splitlines() if " image " in line]
    # The line is 6.2 inches long, and no chart is wider than it or squeezed.
    assert len(pictures) == 4
    assert all(int(width) / int(across) < 6.3 for _, _, _, width, *_, across, _, _, _ in pictures)
    assert all(across == down for *_, across, down, _, _ in pictures)


def test_word(report):
    document = word_of(report)
    cells = {cell.get_text(): cell for cell in reversed(document.find_all("w:tc"))}
    assert cells["island"].find("w:gridspan")["w:val"] == "3"
    assert cells["151"].find("w:jc")["w:val"] == "right"
    styled = {(style["w:val"], style.find_parent("w:r").get_text()) for style in document.find_all("w:rstyle")}
    assert {("KeywordTok", "table1"), ("CommentTok", "# the counts")} <= styled
    shapes = [int(size["cx"]) / int(size["cy"]) for size in document.find_all("wp:extent")]
    assert len(shapes) == 4 and all(1.4 < shape < 1.7 for shape in shapes)


@pytest.fixture(scope="module")
def paper(installed, tmp_path_factory):
    source = shutil.copytree(NOTEBOOKS, tmp_path_factory.mktemp("paper") / "notebooks") / "paper.ipynb"
    execute_notebook(source)
    options = ("--metadata-file", "_tabdat/quarto.yml", "-M", "pdf-engine:xelatex", "-M", "echo:false")
    render(source, *options, "--to", ",".join(FORMATS))
    return source


@pytest.mark.parametrize("form", FORMATS)
def test_the_paper_has_its_tables_with_titles_and_notes(paper, form):
    text = text_of(paper, form).replace(" ", "")
    # The estimates are those of R's fixest.
    for expected in (
        "Table 1. The states in 2005",
        "4.2 (2.4) 6.3 (2.1) 0.900",
        "SMD: absolute standardised difference.",
        "Table 2. The effect of a castle law on homicide",
        "0.068 0.096 0.046 0.074* [−0.103, 0.240]",
        "State fixed effects Yes Yes Yes Yes",
    ):
        assert text.count(expected.replace(" ", "")) == 1, expected


def test_the_paper_in_word_has_its_figures_and_lines_its_numbers_up(paper):
    document = word_of(paper)
    assert len(document.find_all("wp:extent")) == 3
    paragraphs = {paragraph.get_text(): paragraph for paragraph in reversed(document.find_all("w:p"))}
    assert not paragraphs["SMD: absolute standardised difference."].find_parent("w:tbl")
    assert len({paragraphs[number].find("w:tab")["w:pos"] for number in ("0.068", "462", "0.008")}) == 1
