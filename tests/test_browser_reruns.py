"""Editing cells and running them again: the marks on stale cells, and what running those gives."""

import re

import pytest
from clients import write_notebook
from lab import both_themes, cell, menu, open_console, output, picture, restart, retype, run, run_all
from playwright.sync_api import expect

CELLS = (
    "sql select i::int as a, 1000 * i::double as m from range(1, 13) t(i) into t",
    "keep if a > 8",
    "replace m = m / 1000",
    "generate k = m * 2",
    "display sum(k)",
)
MARKED = re.compile("tabdat-stale")


@pytest.fixture
def five_cells(server, visit, request):
    def ran(**how):
        page = visit(write_notebook(server.folder / (re.sub(r"\W", "-", request.node.name) + ".ipynb"), *CELLS), **how)
        run_all(page)
        expect(output(page, 4)).to_have_text("84")
        return page

    return ran


def expect_stale(page, *places):
    cells = page.locator(".jp-Notebook .jp-Cell")
    for place in places:
        expect(cells.nth(place)).to_have_class(MARKED)
    expect(page.locator(".tabdat-stale")).to_have_count(len(places))


def run_stale(page, last, total):
    menu(page, "Run", "Run stale cells")
    expect(output(page, last)).to_have_text(total)
    expect_stale(page)


def select(page, index, *keys):
    cell(page, index).locator(".jp-InputPrompt").click()
    for key in keys:
        page.keyboard.press(key)


@pytest.mark.parametrize("app, theme", [("lab", "light"), ("lab", "dark"), ("notebook", "light")])
def test_a_filter_is_widened(five_cells, app, theme):
    page = five_cells(app=app, theme=theme)
    if app == "lab":
        page.keyboard.press("Control+b")
    retype(page, 1, "keep if a > 6")
    expect_stale(page, 1, 2, 3, 4)
    run(page, 1, 6)
    expect(output(page, 1)).to_contain_text("3 later cells must run again")
    expect_stale(page, 2, 3, 4)
    picture(page, f"stale-{app}-{theme}")
    page.locator(".tabdat-run-stale").click()
    expect(output(page, 4)).to_have_text("114")
    expect_stale(page)
    expect(page.locator(".tabdat-run-stale")).to_have_attribute("aria-disabled", "true")


def test_an_edit_that_is_undone_leaves_no_mark(five_cells):
    page = five_cells()
    retype(page, 2, "replace m = m / 10")
    expect_stale(page, 2, 3, 4)
    retype(page, 2, CELLS[2] + " // In kilos.")
    expect_stale(page)


def test_new_moved_emptied_and_deleted_cells(five_cells):
    page = five_cells()
    select(page, 2, "b")
    retype(page, 3, "replace m = m + 1")
    expect_stale(page, 4, 5)
    run_stale(page, 5, "92")

    select(page, 3, "Control+Shift+ArrowUp")
    expect_stale(page, 2, 3, 4, 5)
    run_stale(page, 5, "84.008")

    retype(page, 2, "")
    expect_stale(page, 2, 3, 4, 5)
    run_stale(page, 5, "84")

    select(page, 1, "d", "d")
    expect_stale(page, 2, 3, 4)
    run_stale(page, 4, "156")


def test_merged_and_split_cells(five_cells):
    page = five_cells()
    select(page, 1, "Shift+ArrowDown", "Shift+M")
    run(page, 3, 6)
    expect(output(page, 3)).to_have_text("84")

    cell(page, 1).locator(".cm-line").last.click()
    for key in ("Home", "Control+Shift+Minus"):
        page.keyboard.press(key)
    retype(page, 2, "replace m = m / 100")
    run(page, 2, 7)
    run_stale(page, 4, "840")


def test_a_look_sees_the_data_at_its_place(five_cells):
    page = five_cells()
    select(page, 0, "b")
    retype(page, 1, "display count(a)")
    run(page, 1, 6)
    expect(output(page, 1)).to_have_text("12These are the data as at this cell; they have since changed.")
    run(page, 5, 7)
    expect(output(page, 5)).to_have_text("84")
    expect_stale(page)


def test_marks_outlast_the_kernel_and_the_page(five_cells):
    page = five_cells()
    retype(page, 1, "keep if a > 6")
    run(page, 1, 6)
    expect_stale(page, 2, 3, 4)
    restart(page)
    with page.expect_response(lambda response: response.request.method == "PUT" and "/contents/" in response.url):
        page.keyboard.press("Control+s")
    page.reload()
    expect_stale(page, 2, 3, 4)
    run_stale(page, 4, "114")


@both_themes
def test_a_console_is_told_of_what_is_taken_back(five_cells, theme):
    page = five_cells(theme=theme)
    console = open_console(page)
    console.locator(".jp-CodeConsole-promptCell .cm-content").click()
    page.keyboard.insert_text("generate typed = 1")
    page.keyboard.press("Shift+Enter")
    expect(console.locator(".jp-OutputArea-child")).to_contain_text("typed")
    run(page, 1, 7)
    expect(output(page, 1)).to_contain_text("took back 1 command from a console:\ngenerate typed = 1")
    picture(page, f"console-{theme}")


ON_ONE_ROW = """() => {
  const toolbar = document.querySelector('.jp-NotebookPanel-toolbar');
  const { top, height } = toolbar.getBoundingClientRect();
  return [...toolbar.children].every(item => item.getBoundingClientRect().top < top + height / 2);
}"""


# Whether the button comes while the toolbar is being laid out differs from one opening to the next.
@pytest.mark.parametrize("opening", range(4))
def test_the_button_pushes_nothing_out_of_a_narrow_toolbar(five_cells, opening):
    page = five_cells()
    expect(page.locator(".jp-NotebookPanel-toolbar .tabdat-run-stale")).to_be_visible()
    page.wait_for_function(ON_ONE_ROW)
