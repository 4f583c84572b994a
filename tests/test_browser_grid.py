"""The grid of browse. It is a canvas, so its cells are read from the line beneath it and from the clipboard."""

import json

import pytest
from clients import execute_notebook, write_notebook
from lab import cell, output, picture, restart, run_all
from playwright.sync_api import expect

LABELLED = """quietly {
use penguins.csv
encode island, replace
label variable body_mass "Mass in grams"
}"""


class Grid:
    def __init__(self, page, index):
        self.page, self.root = page, cell(page, index).locator(".tabdat-browser")
        self.size, self.details = self.root.locator(".tabdat-size"), self.root.locator(".tabdat-details")
        self.message, self.viewport = self.root.locator(".tabdat-message"), self.root.locator(".lm-DataGrid-viewport")

    def enter(self, field, text):
        self.root.get_by_label(field, exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def expect_at(self, row, variable, text):
        self.enter("Go", str(row))
        self.enter("Go", variable)
        expect(self.details).to_contain_text(text + " ")

    def sort_by_first_variable(self):
        self.viewport.click(position={"x": 130, "y": 10})
        expect(self.size).to_contain_text("rows")


@pytest.mark.parametrize("app, theme", [("lab", "light"), ("lab", "dark"), ("notebook", "light")])
def test_the_grid_sorts_filters_and_changes_nothing(server, visit, app, theme):
    cells = (LABELLED, "browse body_mass species island sex beak_* in 51/344", "keep in 1/2", "list body_mass")
    page = visit(write_notebook(server.folder / f"grid-{app}-{theme}.ipynb", *cells), app, theme)
    if app == "lab":
        page.keyboard.press("Control+b")
    run_all(page)
    grid = Grid(page, 1)
    expect(grid.size).to_have_text("294 rows, 6 variables")
    grid.expect_at(1, "body_mass", "body_mass[51] = 3500")
    expect(grid.details).to_contain_text("Mass in grams")
    grid.expect_at(1, "isl", "island[51] = 1 (Biscoe)")

    expect(grid.root.get_by_label("Value labels")).to_be_visible()

    grid.sort_by_first_variable()
    grid.expect_at(1, "body_mass", "body_mass[191] = 2700")
    grid.sort_by_first_variable()
    grid.expect_at(1, "body_mass", "= 6300")
    grid.expect_at(294, "body_mass", "body_mass[340] = missing")

    grid.enter("Filter", "flipper_lenght > 200")
    expect(grid.message).to_contain_text("did you mean flipper_length?")
    picture(page, f"grid-error-{app}-{theme}")
    grid.enter("Filter", 'flipper_length > 200 & species == "Adelie"')
    expect(grid.size).to_have_text("7 of 294 rows, 6 variables")
    expect(grid.message).to_be_hidden()
    grid.enter("Filter", "")
    expect(grid.size).to_have_text("294 rows, 6 variables")
    grid.expect_at(1, "species", "= Gentoo")
    picture(page, f"grid-{app}-{theme}")

    # The notebook's own keys would delete the cell.
    for key in ("d", "d", "ArrowLeft"):
        page.keyboard.press(key)
    expect(grid.details).to_contain_text("= 6300")
    cell(page, 3).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(cell(page, 3).locator(".jp-InputPrompt")).to_have_text("[5]:")
    expect(cell(page, 3).locator("tbody td")).to_have_text(["3750", "3800"])


def test_the_grid_copies_rows_that_were_never_in_view(server, visit):
    page = visit(write_notebook(server.folder / "copy.ipynb", "quietly use penguins.csv\nbrowse body_mass sex"))
    page.context.grant_permissions(["clipboard-read"])
    run_all(page)
    grid = Grid(page, 0)
    grid.expect_at(1, "body_mass", "= 3750")
    grid.viewport.click(position={"x": 20, "y": 10})
    page.keyboard.press("Control+c")
    page.wait_for_function("() => (navigator.clipboard.readText().then(text => (window.copied = text)), window.copied)")
    lines = page.evaluate("window.copied").split("\n")
    assert len(lines) == 344
    assert [lines[row] for row in (0, 3, 200, 343)] == ["3750\tmale", "\t", "3250\tmale", "5400\tmale"]


def test_a_hundred_million_rows_and_five_thousand_columns(server, visit):
    long = "sql select i::int as id, (i % 1000)::smallint as rest from range(100000000) t(i) into long\nbrowse"
    wide = f"sql select {', '.join(f'i * 10000 + {n} as v{n}' for n in range(1, 5001))} from range(300) t(i) into wide"
    (server.folder / "wide.td").write_text(wide)
    page = visit(write_notebook(server.folder / "large.ipynb", long, "run wide.td\nbrowse"))
    # The page has its connection already, so it must make another for its messages to be seen.
    answers = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: answers.append(frame)))
    page.reload()
    expect(page.locator("#jp-main-statusbar")).to_contain_text("TabDat | Idle")
    run_all(page)

    grid = Grid(page, 0)
    expect(grid.size).to_have_text("100,000,000 rows, 2 variables")
    grid.expect_at("76,543,211", "id", "id[76543211] = 76543210")
    page.keyboard.press("Control+ArrowDown")
    expect(grid.details).to_contain_text("id[100000000] = 99999999")
    picture(page, "grid-long")
    grid.enter("Filter", "rest == 7")
    expect(grid.size).to_have_text("100,000 of 100,000,000 rows, 2 variables")
    grid.sort_by_first_variable()
    grid.sort_by_first_variable()
    grid.expect_at(2, "id", "id[99998008] = 99998007")

    grid = Grid(page, 1)
    expect(grid.size).to_have_text("300 rows, 5,000 variables")
    grid.expect_at(300, "v2500", "v2500[300] = 2992500")
    page.keyboard.press("Control+ArrowRight")
    expect(grid.details).to_contain_text("v5000[300] = 2995000")
    picture(page, "grid-wide")
    pages = [frame for frame in answers if "totalRows" in str(frame)]
    assert 0 < len(pages) < 100 and sum(map(len, pages)) < 2_000_000


def test_without_its_kernel_the_preview_stands_in(server, visit):
    path = write_notebook(server.folder / "preview.ipynb", "quietly use penguins.csv\nbrowse")
    [shown] = execute_notebook(path).cells[0].outputs
    assert "A preview of 344 rows" in shown.data["text/plain"] and len(json.dumps(shown)) < 20_000
    page = visit(path)
    expect(output(page, 0)).to_contain_text("Run the cell again to scroll")
    expect(cell(page, 0).locator("tbody tr")).to_have_count(10)

    run_all(page)
    grid = Grid(page, 0)
    grid.expect_at(1, "species", "= Adelie")
    expect(cell(page, 0).locator("table")).to_be_hidden()
    restart(page)
    expect(cell(page, 0).locator("table")).to_be_visible()
