"""The page that File, Save and Export Notebook As gives."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from clients import table_rows, write_notebook
from lab import menu, picture, retype, run, run_all
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

OURS = "HTML with Tables"


def choose_export(page, name):
    page.locator(".lm-MenuBar-item", has_text="File").click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Save and Export Notebook As").click()
    page.locator(".lm-Menu-itemLabel").get_by_text(name, exact=True).click()


@pytest.fixture
def show(browser, tmp_path):
    """Open a download as its reader would, but with no network."""
    page = browser.new_page(viewport={"width": 900, "height": 1200}, offline=True)

    def open_download(download):
        path = tmp_path / download.suggested_filename
        download.save_as(path)
        page.goto(path.as_uri())
        return page

    yield open_download
    page.close()


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_the_page_has_tables_charts_colours_and_unsaved_changes(server, visit, show, app):
    prose = new_markdown_cell("# Penguins\n\nBack to the [top](#Penguins).")
    cells = ("use penguins.csv", "count", "scatter body_mass flipper_length, by(species)")
    page = visit(write_notebook(server.folder / f"export-{app}.ipynb", prose, *cells), app)
    run_all(page)
    retype(page, 2, "# unsaved\ntable1 sex, by(species)")
    run(page, 2, 4)
    with page.expect_download() as started:
        choose_export(page, OURS)
    assert started.value.suggested_filename == f"export-{app}.html"

    exported = show(started.value)
    picture(exported, f"export-{app}")
    expect(exported.locator("h1#Penguins")).to_be_visible()
    expect(exported.locator("thead")).to_contain_text("Chinstrap")
    assert any("73" in cell for row in table_rows(exported.content()) for cell in row)
    assert "<t" not in exported.locator("body").inner_text()
    chart = exported.get_by_alt_text("body_mass")
    assert chart.evaluate("async image => (await image.decode(), image.naturalWidth / image.width)") == 2
    words = [exported.locator(".highlight span").get_by_text(word, exact=True) for word in ("# unsaved", "table1")]
    words.append(exported.locator(".highlight pre").first)
    assert len({word.evaluate("word => getComputedStyle(word).color") for word in words}) == 3


def test_no_script_of_the_notebook_reaches_the_page(server, visit, show):
    mark = "document.title = 'ran'"
    markup = f'<script>{mark}</script><img src="none" onerror="{mark}"><a href="javascript:{mark}">link</a>'
    markup += f'<body onload="{mark}"></main><iframe srcdoc="<script>{mark}</script>"></iframe>'
    forms = {"text/html": markup, "text/markdown": markup, "application/javascript": mark, "text/vnd.mermaid": markup}
    outputs = [new_output("display_data", {kind: text}) for kind, text in forms.items()]
    outputs.append(new_output("display_data", {"image/png": "AAAA"}, metadata={"image/png": {"alt": f'">{markup}'}}))
    cells = (new_markdown_cell(markup), new_code_cell("count", outputs=outputs), new_markdown_cell("The end"))
    path = write_notebook(server.folder / "untrusted.ipynb", *cells)
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata.title = f"</title>{markup}"
    nbformat.write(notebook, path)

    page = visit(path)
    with page.expect_download() as started:
        choose_export(page, OURS)
    exported = show(started.value)
    expect(exported.get_by_text("The end")).to_be_visible()
    assert exported.title() == "untrusted" and page.title() != "ran"
    tags = BeautifulSoup(exported.content(), "html.parser").find_all()
    assert not [tag for tag in tags if tag.name == "script" and (mark in tag.get_text() or tag.find_parent("body"))]
    assert not [(name, value) for tag in tags for name, value in tag.attrs.items() if mark in value and name != "alt"]


def test_a_failed_export_says_so(server, visit):
    page = visit(write_notebook(server.folder / "failing.ipynb", "count"))
    page.route("**/nbconvert/html*", lambda route: route.fulfill(status=500))
    # The palette closes if the notebook takes the focus after it, so the notebook gets it first.
    run(page, 0, 1)
    menu(page, "View", "Activate Command Palette")
    page.locator(".lm-CommandPalette-input").fill(OURS)
    page.locator(".lm-CommandPalette-item", has_text=f"Export Notebook: {OURS}").click()
    expect(page.locator(".jp-Dialog")).to_contain_text("not exported")
