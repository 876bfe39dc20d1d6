"""Renders a report as text, JSON, Markdown or HTML."""

import json
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from assistant.drift.page import drift_page
from assistant.fleet.page import fleet_page, worst_first
from assistant.forecast.page import forecast_page
from assistant.model.errors import InputError
from assistant.model.report import Report, StackReport
from assistant.reports.closing import fleet_closing
from assistant.reports.findings import stack_page
from assistant.reports.markdown import as_markdown
from assistant.reports.outline import Code, Line, Page
from assistant.reports.text import as_text


def pages_of(report: Report) -> list[Page]:
    """Lay out a report. Many stacks get a summary, then a page for each with news, worst first."""
    if len(report.stacks) == 1 and not report.errors and not report.shard:
        return [_page(report.stacks[0])]
    pages = [
        replace(page := _page(stack), title=_labelled(page.title, stack))
        for stack in worst_first(report.stacks)
    ]
    with_news = [page for page in pages if page.sections or page.tone != "good"]
    summary, closing = fleet_page(report), fleet_closing(report)
    return [
        summary,
        *with_news,
        *([Page([], tone=summary.tone, closing=closing)] if closing else ()),
    ]


def _page(stack: StackReport) -> Page:
    if stack.drift:
        return drift_page(stack, stack.drift)
    return forecast_page(stack) if stack.forecast else stack_page(stack)


def _labelled(title: Line, stack: StackReport) -> Line:
    return [Code(stack.label) if piece == Code(stack.stack) else piece for piece in title]


def render(report: Report, format: str = "text") -> str:
    """The report as `text`, `json`, `markdown` or `html`."""
    return formatted(report, pages_of(report), format)


def formatted(model: BaseModel, pages: Sequence[Page], format: str) -> str:
    """Render the model itself as JSON, or its pages in any other format."""
    if format == "json":
        return json.dumps(model.model_dump(mode="json"), indent=1) + "\n"
    if format == "markdown":
        return as_markdown(pages)
    if format == "html":
        from assistant.reports.html import as_html

        return as_html(pages)
    if format == "text":
        return as_text(pages)
    raise InputError(f"There is no report format {format!r}")
