"""A report in the format that was asked for."""

import json
from collections.abc import Sequence

from pydantic import BaseModel

from assistant.model.errors import InputError
from assistant.model.report import Report
from assistant.reports.findings import stack_page
from assistant.reports.forecast import forecast_page
from assistant.reports.markdown import as_markdown
from assistant.reports.outline import Page
from assistant.reports.text import as_text


def pages_of(report: Report) -> list[Page]:
    return [
        forecast_page(stack) if stack.forecast else stack_page(stack) for stack in report.stacks
    ]


def render(report: Report, format: str = "text") -> str:
    """The report as `text`, `json` or `markdown`."""
    return formatted(report, pages_of(report), format)


def formatted(model: BaseModel, pages: Sequence[Page], format: str) -> str:
    if format == "json":
        return json.dumps(model.model_dump(mode="json"), indent=1) + "\n"
    if format == "markdown":
        return as_markdown(pages)
    if format == "text":
        return as_text(pages)
    raise InputError(f"There is no report format {format!r}")
