"""A string that is written into a program is the same string when the program runs."""

import ast
import json
import re
import shutil
import subprocess

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from assistant.model.python_parser import parse_expression
from assistant.program.spelling import string_literal

AWKWARD = ["$$", "${x}", "$${x}", "a$", "😀\n", "\U000e0001", "\u2028\x85\x7f\0\ufeff", "'\"\\", ""]
TEXTS = st.lists(st.sampled_from([*AWKWARD, "$", "{"]) | st.text(max_size=5)).map("".join)


@given(TEXTS)
@example("".join(AWKWARD))
def test_python_reads_the_same_text(text):
    literal = string_literal(text, "python")
    assert literal.isprintable()
    assert ast.literal_eval(parse_expression(literal)) == text


@given(TEXTS)
@example("".join(AWKWARD))
def test_pulumi_yaml_reads_the_same_text(text):
    loaded = yaml.safe_load(f"key: {string_literal(text, 'yaml')}")["key"]
    assert "${" not in loaded.replace("$$", "")
    assert re.sub(r"\$\$", "$", loaded) == text


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_node_reads_the_same_text():
    texts = [*AWKWARD]
    given(TEXTS)(lambda text: texts.append(text))()
    literals = ", ".join(string_literal(text, "typescript") for text in texts)
    script = f"console.log(JSON.stringify([{literals}]))".encode()
    assert json.loads(subprocess.check_output(["node", "-"], input=script)) == texts


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="'go'"):
        string_literal("a", "go")
