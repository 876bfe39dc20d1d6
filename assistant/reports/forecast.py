"""Lays out a forecast."""

from assistant.model.report import StackReport
from assistant.reports.findings import stack_page
from assistant.reports.outline import Page


def forecast_page(stack: StackReport) -> Page:
    return stack_page(stack)
