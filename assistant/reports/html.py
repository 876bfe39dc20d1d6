"""Renders pages as one HTML file that loads nothing else."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from assistant.reports.outline import Code, Page, printable, printable_lines, spans


def as_html(pages: Sequence[Page]) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"spans": spans, "printable": printable, "hashed": _hashed}
    environment.filters["lines"] = printable_lines
    environment.tests["code"] = lambda piece: isinstance(piece, Code)
    title = spans(pages[0].title) if pages else ()
    return environment.from_string(_asset("page.html")).render(
        pages=pages,
        title="".join(piece.text if isinstance(piece, Code) else piece for piece in title),
        kinds=list(dict.fromkeys(section.title for page in pages for section in page.sections)),
        facets=_facets(pages),
        style=_asset("page.css"),
        script=_asset("page.js"),
    )


def _facets(pages: Sequence[Page]) -> dict[str, list[str]]:
    """Return the values that the page's filters offer, by the filter's name."""
    found: dict[str, set[str]] = {}
    for entry in (e for page in pages for section in page.sections for e in section.entries):
        for name, value in entry.facets.items():
            found.setdefault(name, set()).add(value)
    return {name: sorted(values) for name, values in found.items()}


def _asset(name: str) -> str:
    return files("assistant.reports").joinpath("page").joinpath(name).read_text("utf-8")


def _hashed(source: str) -> str:
    """Return the hash by which the content security policy allows the page's style or script."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
