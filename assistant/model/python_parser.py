"""Parses Python source, safely beside other threads and finalizers."""

import ast
import gc
import threading
from typing import Final

_ONE_AT_A_TIME: Final = threading.RLock()


def parse_module(source: str) -> ast.Module:
    """Returns the syntax tree of a file's text. Bad text raises SyntaxError or ValueError."""
    tree = _parse(source, "exec")
    assert isinstance(tree, ast.Module)
    return tree


def parse_expression(source: str) -> ast.expr:
    """Returns the syntax tree of one expression. Bad text raises SyntaxError or ValueError."""
    tree = _parse(source, "eval")
    assert isinstance(tree, ast.Expression)
    return tree.body


def _parse(source: str, mode: str) -> ast.AST:
    """Calls `ast.parse` with garbage collection paused.

    Python 3.11 before 3.11.8 raises SystemError if a second parse starts while a tree is being
    built (python/cpython#106905). Only a collection lets other code run then: a finalizer that
    prints a traceback, or the thread of another stack.
    """
    with _ONE_AT_A_TIME:
        was_collecting = gc.isenabled()
        try:
            gc.disable()
            return ast.parse(source, mode=mode)  # noqa: TID251
        finally:
            if was_collecting:
                gc.enable()
