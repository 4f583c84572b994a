"""What JupyterLab and Notebook 7 show. TABDAT_SCREENSHOTS=docs/images keeps the README's pictures."""

import os
import re
import subprocess
import sys

import nbformat
import pytest
from clients import ENDLESS, ROOT, execute_notebook, write_notebook
from lab import both_themes, cell, menu, open_console, output, picture, restart, run, run_all
from playwright.sync_api import expect


@both_themes
def test_lab_shows_the_table_and_the_chart(server, visit, theme):
    cells = ("use penguins.csv\ntabulate species island", "scatter body_mass flipper_length, by(species) fit")
    page = visit(write_notebook(server.folder / f"penguins-{theme}.ipynb", *cells), theme=theme)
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


def test_lab_shows_progress_and_interrupts(server, visit):
    page = visit(write_notebook(server.folder / "slow.ipynb", ENDLESS))
    cell(page, 0).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(cell(page, 0).locator("progress")).to_be_visible()
    page.locator("[data-command='notebook:interrupt-kernel']").first.click()
    expect(cell(page, 0).locator(".jp-OutputArea")).to_contain_text("interrupted")
    expect(cell(page, 0).locator("progress")).to_have_count(0)


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_a_restart_removes_the_bar(server, visit, app):
    page = visit(write_notebook(server.folder / f"restart-{app}.ipynb", f"display 6 * 7\n{ENDLESS}"), app)
    cell(page, 0).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(cell(page, 0).locator("progress")).to_be_visible()
    restart(page)
    expect(cell(page, 0).locator("progress")).to_have_count(0)
    expect(output(page, 0)).to_have_text("42")


def test_a_console_that_mirrors_the_notebook_gets_the_result(server, visit):
    # The loop ends when the file that it polls has a row.
    gate = server.folder / "gate.csv"
    gate.write_text("open\n0\n")
    wait = "forvalues i = 1/1000000 {\nquietly use gate.csv\nif max(open) == 1 {\ndisplay 6 * 7\nexit\n}\n}"
    page = visit(write_notebook(server.folder / "mirrored.ipynb", wait))
    console = open_console(page)
    console.locator(".jp-CodeConsole-content").click(button="right")
    page.get_by_text("Show All Kernel Activity").click()
    cell(page, 0).locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(output(page, 0)).to_contain_text("forvalues: running for")
    gate.with_suffix(".new").write_text("open\n1\n")
    gate.with_suffix(".new").replace(gate)
    expect(console.locator(".jp-OutputArea-child").first).to_contain_text("42")
    expect(console).not_to_contain_text("running for")
    expect(output(page, 0).locator(".jp-OutputArea-child").first).to_contain_text("42")


LEAST_CONTRAST = """root => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const over = ([r, g, b, alpha = 1], under) => [r, g, b].map((value, i) => alpha * value + (1 - alpha) * under[i]);
  const behind = node => node ? over(channels(getComputedStyle(node).backgroundColor), behind(node.parentElement))
    : [255, 255, 255];
  const linear = value => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  return Math.min(...[...root.querySelectorAll('pre, span')].map(node => {
    const ratio = luminance(over(channels(getComputedStyle(node).color), behind(node))) / luminance(behind(node));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@both_themes
def test_an_error_is_legible_and_the_cells_after_it_get_no_count(server, visit, theme):
    cells = ("use penguins.csv", "summarize body_mas", "count", "count")
    page = visit(write_notebook(server.folder / f"error-{theme}.ipynb", *cells), theme=theme)
    menu(page, "Run", "Run All Cells")
    expect(output(page, 1)).to_contain_text("did you mean body_mass?")
    expect(page.locator(".jp-Notebook .jp-InputPrompt")).to_have_text(["[1]:", "[2]:", "[ ]:", "[ ]:"])
    assert 4.5 <= output(page, 1).evaluate(LEAST_CONTRAST) <= 21
    picture(page, f"error-{theme}")


@pytest.mark.parametrize("theme, trusted", [("light", True), ("dark", False)])
def test_a_long_and_wide_table_keeps_its_headers_in_view(server, visit, theme, trusted):
    text = "quietly use penguins.csv\ntabulate body_mass flipper_length"
    path = write_notebook(server.folder / f"headers-{theme}.ipynb", text)
    if not trusted:
        execute_notebook(path)
    page = visit(path, theme=theme)
    if trusted:
        run_all(page)
    box = cell(page, 0).locator(".tabdat-box")
    box.evaluate("box => box.scrollTo(700, 700)")
    assert box.evaluate("box => [box.scrollLeft, box.scrollTop]") == [700, 700]
    corner = box.bounding_box()
    assert box.locator("thead").bounding_box()["y"] == pytest.approx(corner["y"], abs=2)
    assert box.locator("tbody th").last.bounding_box()["x"] == pytest.approx(corner["x"], abs=2)
    expect(box.get_by_text("flipper_length")).to_be_in_viewport(ratio=1)
    picture(page, f"headers-{theme}")


def test_the_extension_is_listed():
    listed = subprocess.run([sys.executable, "-m", "jupyterlab.labextensions", "list"], capture_output=True, text=True)
    assert re.search(r"jupyterlab-tabdat v\S+ .*enabled.*OK", listed.stdout + listed.stderr) and listed.returncode == 0


HIGHLIGHTED = '''\
* starred
bysort species: tabstat `if x` if sqrt(a * 2.5) > $limit, by(sex) /// continued
  nothing
quietly use data/*.csv // slashes
/* one
two */ across a b: replace @ = "C:\\" + ${tail}
sql """select 'quoted'
from active""" into t
regress y i.a # i.b # lone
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
        "keyword": "bysort tabstat if quietly use across replace sql into regress foreach in".split(),
        "builtin": ["sqrt", "select", "from"],
        "comment": ["* starred", "/// continued", "// slashes", "/* one", "two */", "# lone", "# hashed"],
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
