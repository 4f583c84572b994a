"""What a cell shows: results, errors and progress."""

import base64
import json
import re
import struct

import pytest
from bs4 import BeautifulSoup
from clients import ENDLESS, Run, names


def test_results_come_in_order_and_stop_at_the_first_error(penguins):
    done = penguins.run("count\ntabulate species island\nsummarize body_mas\ncount")
    assert len(done.outputs) == 2 and "344" in done.outputs[0]["data"]["text/plain"]
    assert done.rows[0] == ["Adelie", "44", "56", "52", "152"]
    assert done.reply["ename"] == "UnknownVariable"
    assert done.traceback.splitlines()[:3] == ["line 3:", "  summarize body_mas", "            ^^^^^^^^"]
    assert "did you mean body_mass?" in done.traceback


def test_syntax_is_checked_before_anything_runs(penguins):
    assert penguins.run("generate early = 1\ngenerate late = (").reply["ename"] == "SyntaxError"
    assert "early" not in names(penguins)


def test_notes_in_a_row_share_a_message(penguins):
    done = penguins.ok("forvalues i = 1/3000 {\ndisplay $i\n}")
    assert [line.replace(",", "") for line in done.text.split()] == [str(i) for i in range(1, 3001)]
    assert len(done.messages) < 300


def test_text_stays_text(kernel):
    text = "<script>alert(1)</script> & $5 and $6"
    done = kernel.ok(f"sql select '{text}' as \"{text}\"")
    page = BeautifulSoup(done.outputs[0]["data"]["text/html"], "html.parser")
    assert page.get_text().count(text) == 2 and not page.script


def test_quarto_options_are_silent(penguins):
    assert penguins.ok("#| label: fig-one\n#| echo: false\ncount").text == penguins.ok("count").text


def test_user_expressions(penguins):
    asked = {"mean": "round(r(mean), 1)", "text": 'upper("a<b")', "wrong": "1 +", "two": "1\ndrop sex"}
    values = penguins.ok("summarize body_mass", user_expressions=asked).reply["user_expressions"]
    assert values["mean"]["data"]["text/plain"] == "4201.8"
    assert values["text"]["data"]["text/plain"] == "A<B"
    assert values["text"]["data"]["text/markdown"] == r"A\<B"
    assert values["wrong"]["ename"] == values["two"]["ename"] == "SyntaxError"
    assert "sex" in names(penguins)


def test_completion_counts_code_points_and_gives_types(kernel):
    kernel.ok('sql select 1 as "🐧 count", 2.5::double as size into t')
    code = "summarize `🐧 count` si, detail"
    reply = kernel.reply(kernel.channels.complete(code, code.index(",")))
    assert (reply["matches"], code[reply["cursor_start"] : reply["cursor_end"]]) == (["size"], "si")
    assert reply["metadata"]["_jupyter_types_experimental"][0]["type"] == "DOUBLE"


def test_inspection_shows_a_label_and_changes_nothing(penguins):
    penguins.ok('label variable sex "Sex of the bird"\nsave p.parquet\nuse p.parquet, lazy')
    before = penguins.ok("status").text
    page = penguins.reply(penguins.channels.inspect("tabulate sex"))["data"]["text/plain"]
    assert "Sex of the bird" in page and "Missing: 11 of 344" in page
    assert penguins.ok("status").text == before


def test_svg_comes_with_a_png_for_untrusted_notebooks(penguins):
    chart = penguins.ok("set graph_format svg\nbar species").outputs[0]["data"]
    assert "<svg" in chart["image/svg+xml"] and "image/png" in chart


def test_an_interrupted_loop_shows_progress_and_says_how_far_it_came(penguins):
    done = penguins.interrupted("generate n = 0\nforvalues i = 1/1000000 {\nquietly replace n = $i\n}")
    assert "forvalues: running for" in json.dumps([message["content"] for message in done.messages])
    turn = int(re.search(r"in turn [\d,]+ of 1,000,000 \(i = (\d+)\), after", done.reply["evalue"])[1])
    assert penguins.ok("display max(n)").text == str(turn - 1)


def test_progress_bar_turns_into_the_result(kernel):
    # The query grows until it is slow enough, however fast the machine.
    for rows in (100_000_000 * 2**step for step in range(12)):
        done = kernel.ok(f"sql select count(*) as n from range({rows}) t(i) where hash(i) % 7 < 7")
        if bars := [m["content"] for m in done.messages if "<progress" in json.dumps(m["content"])]:
            break
    assert re.fullmatch(r"sql: running for \d+s, \d+%", bars[-1]["data"]["text/plain"])
    assert len(done.outputs) == 1 and done.rows == [[str(rows)]]


def test_interrupt_leaves_no_progress_bar(kernel):
    done = kernel.interrupted(ENDLESS)
    assert done.text.strip() == "" and "<progress" not in json.dumps(done.outputs)


def test_a_shutdown_leaves_no_progress_bar(kernel):
    request, messages = kernel.send(ENDLESS), []
    for message in kernel.heard(request):
        messages.append(message)
        if message["msg_type"] == "display_data":
            kernel.channels.shutdown(restart=True)
    assert "<progress" in json.dumps([message["content"] for message in messages])
    assert "<progress" not in json.dumps(Run({}, messages).outputs)


def test_an_interrupt_stops_a_grids_sort_and_the_grid_goes_on(kernel):
    shown = kernel.ok("sql select hash(i) as h from range(50000000) t(i) into long\nbrowse").outputs[-1]
    view = shown["data"]["application/vnd.tabdat.grid+json"]["view"]
    heard = kernel.heard(kernel.ask({"window": {"view": view, "sort": [{"name": "h"}]}}))
    assert next(heard)["content"]["execution_state"] == "busy"
    kernel.manager.interrupt_kernel()
    assert [message["content"]["data"]["error"]["type"] for message in heard] == ["Interrupted"]
    assert kernel.answer({"window": {"view": view, "firstRow": 7, "rows": 2, "columns": 1}})["numbers"] == [8, 9]


def test_a_table_too_large_for_a_notebook_is_cut(kernel):
    columns = ", ".join(f"i + {n} as v{n}" for n in range(40))
    kernel.ok(f"sql select {columns}, repeat('<', 3000) as s from range(300000) t(i) into big\nset max_rows 1000000")
    for command in ("list v*", "list", "sql select * exclude (s) from big", "tabulate v1"):
        [table] = kernel.ok(command).outputs
        text = table["data"]["text/plain"]
        assert "Cut after" in text and "max_rows" not in text and len(json.dumps(table)) < 64 << 20, command
    assert "A preview of 300,000 rows" in kernel.ok("browse").text


def test_big_results_stay_small(kernel):
    kernel.ok("sql select i, repeat('x', i % 2 * 20) as s from range(1000000) t(i) into big")
    for command in ("sql from big", "head 1000000", "tabulate i", "bar i", "sql select repeat('x', 5000000)"):
        assert len(json.dumps(kernel.ok(command).outputs)) < 500_000, command
    done = kernel.ok("set max_rows 7\ntabulate i")
    assert "999,993" in done.text and "1,000,000" in done.text


@pytest.mark.parametrize(
    "command",
    [
        "bar species, by(sex) stack",
        "histogram body_mass, bins=12",
        "scatter body_mass flipper_length, fit",
        "line body_mass flipper_length",
        "box body_mass, by(species)",
        "heatmap species island",
    ],
)
def test_chart_is_a_sharp_png_with_alt_text(penguins, command):
    [chart] = [output for output in penguins.ok(command).outputs if "image/png" in output["data"]]
    pixels = struct.unpack(">II", base64.b64decode(chart["data"]["image/png"])[16:24])
    shown = chart["metadata"]["image/png"]
    assert pixels == (2 * shown["width"], 2 * shown["height"])
    assert command.split()[1].rstrip(",") in shown["alt"]
    assert not list(penguins.folder.rglob("*.png"))


def test_scatter_of_many_points_becomes_a_density(kernel):
    kernel.ok("sql select i / 7 as x, i % 1000 + i / 9 as y from range(1000000) t(i) into big")
    done = kernel.ok("scatter y x")
    assert "density" in done.text.lower() and len(json.dumps(done.outputs)) < 500_000


def test_saving_writes_beside_the_notebook_and_still_shows(penguins):
    table, chart = penguins.ok("tabulate species island, saving(t.csv)"), penguins.ok("bar sex, saving(c.pdf)")
    assert table.rows[0][0] == "Adelie" and "Adelie,44,56,52" in (penguins.folder / "t.csv").read_text()
    assert "image/png" in chart.outputs[0]["data"] and (penguins.folder / "c.pdf").read_bytes().startswith(b"%PDF")
