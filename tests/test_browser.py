"""JupyterLab and Notebook 7 in headless Chromium. TABDAT_SCREENSHOTS=docs/images keeps the README's pictures."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest
from clients import ENDLESS, NOTEBOOKS, ROOT, TIMEOUT, execute_notebook, program, write_notebook
from playwright.sync_api import expect, sync_playwright

QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SETTINGS = {
    "apputils-extension/themes": {"adaptive-theme": True},
    "apputils-extension/notification": {"fetchNews": "false"},
}
expect.set_options(timeout=TIMEOUT * 1000)


@dataclass
class Server:
    folder: Path
    url: str
    token: str


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("served"), secrets.token_hex()
    shutil.copy(NOTEBOOKS / "data" / "penguins.csv", folder)
    for name, values in SETTINGS.items():
        path = Path(os.environ["JUPYTER_CONFIG_DIR"], "lab/user-settings/@jupyterlab", f"{name}.jupyterlab-settings")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--LabApp.news_url=", "--log-level=WARN"]
    options += [
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=os.environ | {"JUPYTER_TOKEN": token}) as process:
        try:
            record = Path(os.environ["JUPYTER_RUNTIME_DIR"], f"jpserver-{process.pid}-open.html")
            deadline = time.monotonic() + TIMEOUT
            while not record.exists():
                assert process.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.1)
            yield Server(folder, json.loads(record.with_name(f"jpserver-{process.pid}.json").read_text())["url"], token)
        finally:
            process.terminate()


@pytest.fixture
def visit(browser, server):
    pages = []

    def open_notebook(path, app="lab", theme="light"):
        page = browser.new_page(viewport={"width": 860, "height": 940}, color_scheme=theme)
        pages.append(page)
        page.set_default_timeout(TIMEOUT * 1000)
        route = f"lab/workspaces/{path.stem}/tree" if app == "lab" else "notebooks"
        page.goto(f"{server.url}{route}/{path.name}?token={server.token}")
        expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")
        if app == "lab":
            # The indicator reads idle before there is a kernel too, and a cell that is run then is dropped.
            expect(page.locator("#jp-main-statusbar")).to_contain_text("TabDat | Idle")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        return page

    yield open_notebook
    for page in pages:
        page.close()


def cell(page, index):
    return page.locator(".jp-Notebook .jp-Cell").nth(index)


def run(page, index, count):
    cell(page, index).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(cell(page, index).locator(".jp-InputPrompt")).to_have_text(f"[{count}]:")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_lab_shows_the_table_and_the_chart(server, visit, theme):
    cells = ("use penguins.csv\ntabulate species island", "scatter body_mass flipper_length, by(species) fit")
    page = visit(write_notebook(server.folder / f"penguins-{theme}.ipynb", *cells), theme=theme)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", str(theme == "light").lower())
    # With the file browser open, the chart would be shrunk to fit.
    page.keyboard.press("Control+b")
    run(page, 0, 1)
    run(page, 1, 2)
    expect(cell(page, 0).locator("tbody tr").first.locator("th, td")).to_have_text(["Adelie", "44", "56", "52", "152"])
    chart = cell(page, 1).locator(".jp-RenderedImage img")
    expect(chart).to_be_visible()
    expect(chart).to_have_attribute("alt", re.compile("body_mass"))
    assert chart.evaluate("async image => (await image.decode(), image.naturalWidth / image.width)") == 2
    if folder := os.environ.get("TABDAT_SCREENSHOTS"):
        page.mouse.move(0, 0)
        page.wait_for_timeout(1000)
        page.screenshot(path=ROOT / folder / f"jupyterlab-{theme}.png")


def test_lab_reruns_completes_and_explains(server, visit):
    page = visit(write_notebook(server.folder / "typing.ipynb", "use penguins.csv", "generate kg = body_mass", ""))
    for count, index in enumerate((0, 1, 1), 1):
        run(page, index, count)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    expect(cell(page, 1).locator(".jp-OutputArea")).to_contain_text("kg")

    editor = cell(page, 2).locator(".cm-content")
    editor.click()
    page.keyboard.type("summarize beak_")
    page.keyboard.press("Tab")
    expect(page.locator(".jp-Completer-item:visible")).to_contain_text(["beak_", "beak_"])
    expect(page.locator(".jp-Completer-item:visible").first).to_contain_text("double", ignore_case=True)
    page.locator(".jp-Completer-item:visible", has_text="beak_depth").click()
    expect(editor).to_have_text("summarize beak_depth")
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".jp-Tooltip")).to_contain_text("Missing: 2 of 344 rows")


def test_lab_shows_progress_and_interrupts(server, visit):
    page = visit(write_notebook(server.folder / "slow.ipynb", ENDLESS))
    cell(page, 0).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(cell(page, 0).locator("progress")).to_be_visible()
    page.locator("[data-command='notebook:interrupt-kernel']").first.click()
    expect(cell(page, 0).locator(".jp-OutputArea")).to_contain_text("interrupted")
    expect(cell(page, 0).locator("progress")).to_have_count(0)


HIGHLIGHTED = '''\
* starred
bysort species: tabstat `if x` if sqrt(a * 2.5) > $limit, by(sex) /// continued
  nothing
quietly use data/*.csv // slashes
/* one
two */ across a b: replace @ = "C:\\" + ${tail}
sql """select 'quoted'
from active""" into t
foreach v in c d {
  frobnicate null # hashed
}'''

STYLES = """editor => {
  const colour = name => {
    const probe = editor.appendChild(document.createElement('span'));
    probe.style.color = `var(--jp-mirror-editor-${name}-color)`;
    const computed = getComputedStyle(probe).color;
    probe.remove();
    return computed;
  };
  const spans = [...editor.querySelectorAll('.cm-line span')].map(span => [span.textContent, getComputedStyle(span)]);
  const texts = (name, bold) => spans
    .filter(([, style]) => style.color === colour(name) && (style.fontWeight >= 600) === bold).map(([text]) => text);
  return {
    keyword: texts('keyword', true), builtin: texts('builtin', false), comment: texts('comment', false),
    string: texts('string', false), meta: texts('meta', false), property: texts('property', false),
  };
}"""


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_highlighting(server, visit, app):
    page = visit(write_notebook(server.folder / f"colours-{app}.ipynb", HIGHLIGHTED), app)
    expect(cell(page, 0).locator(".cm-content")).to_have_attribute("data-language", "tabdat")
    expect(cell(page, 0).locator(".cm-line span", has_text="hashed")).to_be_visible()
    assert cell(page, 0).locator(".cm-editor").evaluate(STYLES) == {
        "keyword": "bysort tabstat if quietly use across replace sql into foreach in".split(),
        "builtin": ["sqrt", "select", "from"],
        "comment": ["* starred", "/// continued", "// slashes", "/* one", "two */", "# hashed"],
        "string": ['"C:\\"', '"""', "'quoted'", '"""'],
        "meta": ["$limit", "@", "${tail}"],
        "property": ["by"],
    }


def test_untrusted_notebook_keeps_its_tables_and_charts(server, visit):
    text = "<script>alert(1)</script> & $5 and $6"
    cells = ("use penguins.csv\ntabulate species island", f"sql select '{text}' as t", "bar species")
    path = write_notebook(server.folder / "untrusted.ipynb", *cells, nbformat.v4.new_markdown_cell("$x^2$"))
    execute_notebook(path)
    page = visit(path)
    expect(page.locator("[data-icon='ui-components:not-trusted']").first).to_be_attached()
    expect(cell(page, 0).locator("td", has_text="44").first).to_have_css("text-align", "right")
    expect(cell(page, 2).locator("img")).to_be_visible()
    # Once the last cell is typeset, MathJax has had its chance at the dollars.
    cell(page, 3).scroll_into_view_if_needed()
    expect(cell(page, 3).locator("mjx-container")).to_be_attached()
    expect(cell(page, 1).locator("tbody")).to_have_text(text)
