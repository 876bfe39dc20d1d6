"""Python source parses even if a garbage collection runs code that parses too."""

import ast
import gc
from contextlib import contextmanager

import pytest

from assistant.model.python_parser import parse_expression, parse_module

LONG_LIST = str([[number] for number in range(2000)])


@contextmanager
def collections_that_parse():
    """Do in each collection what printing a finalizer's traceback does."""

    def parse(*_):
        ast.parse("a + b")  # noqa: TID251

    gc.callbacks.append(parse)
    thresholds = gc.get_threshold()
    gc.set_threshold(100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(parse)


def test_a_collection_does_not_break_a_parse():
    with collections_that_parse():
        module, expression = parse_module(LONG_LIST), parse_expression(LONG_LIST)
    assert ast.unparse(module) == ast.unparse(expression) == LONG_LIST


@pytest.mark.parametrize("collecting", [True, False])
def test_the_callers_choice_of_collection_is_kept(collecting):
    (gc.enable if collecting else gc.disable)()
    try:
        parse_module("a = 1")
        with pytest.raises(SyntaxError):
            parse_expression("a = 1")
        assert gc.isenabled() is collecting
    finally:
        gc.enable()
