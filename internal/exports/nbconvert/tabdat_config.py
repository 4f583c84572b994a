"""Has nbconvert colour a TabDat notebook's code and keep its charts' alt text. It leaves other notebooks alone.

A notebook names Pygments' Stata lexer, which every machine has, so ours must be put in its place at export.
Every Jupyter program reads this file as it starts, so it imports only what they all have until it is needed.
"""

import html
import runpy
from pathlib import Path
from typing import Any

from traitlets.config import Configurable


def colour_code(exporter: Any) -> None:
    from nbconvert.filters.highlight import Highlight2HTML, Highlight2Latex
    from pygments import highlight
    from pygments.formatters import HtmlFormatter, LatexFormatter

    usual = exporter.environment.filters.get("highlight_code")
    if type(usual) not in (Highlight2HTML, Highlight2Latex):
        return
    lexer = runpy.run_path(str(Path(__file__).with_name("tabdat_lexer.py")))["TabDatLexer"]()

    def highlight_code(source: str, strip_verbatim: bool = False, **_: object) -> str:
        if isinstance(usual, Highlight2HTML):
            formatter = HtmlFormatter(cssclass="highlight hl-tabdat", **usual.extra_formatter_options)
        else:
            formatter = LatexFormatter(nowrap=strip_verbatim, **usual.extra_formatter_options)
        return str(highlight(source, lexer, formatter)).rstrip("\n")

    exporter.register_filter("highlight_code", highlight_code)


def describe_charts(notebook: Any) -> None:
    """nbconvert's templates have no place for a picture's alt text, but prefer HTML to the picture."""
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        described = output.get("metadata", {}).get("image/png", {})
        if "alt" in described and "image/png" in output.data:
            values = {"src": f"data:image/png;base64,{output.data['image/png']}"}
            values |= {name: described[name] for name in ("alt", "width") if name in described}
            attributes = " ".join(f'{name}="{html.escape(str(value))}"' for name, value in values.items())
            output.data["text/html"] = f"<img {attributes}>"


class TabDatPreprocessor(Configurable):
    def __call__(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        from nbconvert import HTMLExporter, LatexExporter

        exporter = self.parent
        if notebook.metadata.get("kernelspec", {}).get("language") == "tabdat":
            if isinstance(exporter, (HTMLExporter, LatexExporter)):
                colour_code(exporter)
            # The sanitizer would show the img tag as text.
            if isinstance(exporter, HTMLExporter) and not exporter.sanitize_html:
                describe_charts(notebook)
        return notebook, resources


get_config().Exporter.preprocessors.append(TabDatPreprocessor)  # type: ignore[name-defined]  # noqa: F821
