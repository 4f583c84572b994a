"""Completion and help, key by key."""

import nbformat
from clients import write_notebook
from lab import both_themes, cell, output, picture, retype, run, run_all
from playwright.sync_api import expect

DATA = 'use penguins.csv\ngenerate `net pay` = 1\ngenerate `🐧` = "penguin"'

# The text with ‸ at the cursor, the keys between Tab and Enter, and the text afterwards.
COMPLETIONS = [
    ("generate z = beak_‸", "l", "generate z = beak_length"),
    ("summarize net‸", "", "summarize `net pay`"),
    ("display network\nsummarize net‸", "", "display network\nsummarize `net pay`"),
    ("summarize body_m‸ass", "", "summarize body_mass"),
    ("summarize `net‸ pay` sex", "", "summarize `net pay` sex"),
    ('list if `🐧` == "🐧" & flip‸', "", 'list if `🐧` == "🐧" & flipper_length'),
    ('list if "🐧🐧" == spe‸ & beak_depth > 0', "", 'list if "🐧🐧" == species & beak_depth > 0'),
    ("generate kilos = body_mass / 1000\nsummarize kil‸", "", "generate kilos = body_mass / 1000\nsummarize kilos"),
    ("regress body_mass i.isl‸", "", "regress body_mass i.island"),
    ("use penguins.‸", "", "use penguins.csv"),
]


def offers(page):
    return page.locator(".jp-Completer-item:visible")


def complete(page, index, marked, keys):
    before, after = marked.split("‸")
    retype(page, index, before + after)
    for _ in after:
        page.keyboard.press("ArrowLeft")
    page.keyboard.press("Tab")
    expect(offers(page).first).to_be_visible()
    page.keyboard.type(keys)
    if keys:
        expect(offers(page)).to_have_count(1)
    page.keyboard.press("Enter")


def test_completion_leaves_the_name_once(server, visit):
    page = visit(write_notebook(server.folder / "completion.ipynb", DATA, ""))
    run(page, 0, 1)
    for marked, keys, completed in COMPLETIONS:
        complete(page, 1, marked, keys)
        expect(cell(page, 1).locator(".cm-line")).to_have_text(completed.split("\n"))


def test_completion_knows_the_variables_at_the_cell(server, visit):
    cells = (DATA, "describe", "collapse (mean) body_mass, by(species)")
    page = visit(write_notebook(server.folder / "place.ipynb", *cells))
    run_all(page)
    expect(output(page, 2)).to_contain_text("3 rows")
    complete(page, 1, "summarize flip‸", "")
    expect(cell(page, 1).locator(".cm-content")).to_have_text("summarize flipper_length")


@both_themes
def test_offers_have_types_and_shift_tab_explains(server, visit, theme):
    page = visit(write_notebook(server.folder / f"typing-{theme}.ipynb", DATA, ""), theme=theme)
    run(page, 0, 1)
    editor = cell(page, 1).locator(".cm-content")
    editor.click()
    page.keyboard.type("summarize beak_")
    page.keyboard.press("Tab")
    expect(offers(page)).to_contain_text(["beak_", "beak_"])
    expect(offers(page).first).to_contain_text("double", ignore_case=True)
    picture(page, f"completion-{theme}")
    offers(page).filter(has_text="beak_depth").click()
    expect(editor).to_have_text("summarize beak_depth")
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".jp-Tooltip")).to_contain_text("Missing: 2 of 344 rows")


def test_a_python_notebook_is_left_as_it_is(server, visit):
    cells = [nbformat.v4.new_code_cell(text) for text in ("penguin_count = 344", "")]
    kernelspec = {"name": "python3", "display_name": "Python", "language": "python"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec}), server.folder / "py.ipynb"
    )
    page = visit(server.folder / "py.ipynb")
    run(page, 0, 1)
    retype(page, 0, "penguin_count = 1")
    # The kernel has not seen this name, so only the cell's own words can offer it.
    complete(page, 1, "unseen_name = 1\nprint(unseen_‸", "")
    expect(cell(page, 1).locator(".cm-line").last).to_have_text("print(unseen_name")
    expect(page.locator(".tabdat-run-stale, .tabdat-stale")).to_have_count(0)
