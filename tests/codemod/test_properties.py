"""For any layout: the result parses, a second run changes nothing, and other bytes stay."""

import json

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.codemod.languages import PYTHON, TYPESCRIPT
from assistant.codemod.sources import Sources
from assistant.model.python_parser import parse_module
from tests.codemod.support import PY, TS, run

# Text that looks like a site, and must not be taken for one.
texts = st.sampled_from(["x", "é ☃", "value: 1", "cloudflare.Record(", "a, b", "😀}"])
newlines = st.sampled_from(["\n", "\r\n"])
indents = st.sampled_from(["  ", "    ", "\t"])


@st.composite
def records(draw):
    """The old inputs in any order, and what they must become."""
    optional = {"ttl": 60, "allowOverwrite": True, "comment": draw(texts), "proxied": False}
    inputs = {"name": "www", "type": "A", draw(st.sampled_from(["value", "content"])): draw(texts)}
    inputs |= {key: value for key, value in optional.items() if draw(st.booleans())}
    inputs = dict(draw(st.permutations(list(inputs.items()))))
    kept = {k.replace("value", "content"): v for k, v in inputs.items() if k != "allowOverwrite"}
    return inputs, {"ttl": 1} | kept


@st.composite
def laid_out(draw, members, mark, newline):
    """Members on one line or on many, with comments. Gives the text and its comments."""
    text, comments, indent = "", [], draw(indents)
    for number, member in enumerate(members):
        is_last = number == len(members) - 1
        text += member + ("," if not is_last or draw(st.booleans()) else "")
        gap = draw(st.sampled_from(["space", "line", "line", "comment"]))
        if gap == "comment":
            comments.append(f"{mark} {number} {draw(texts)}")
            text += f" {comments[-1]}"
        text += " " if gap == "space" else newline + indent
    return draw(st.sampled_from(["", newline + indent])) + text, comments


def around(draw, head, mark, newline):
    before = head.replace("\n", newline) + f"{mark} {draw(texts)}{newline}r = "
    return before, f"{newline}{mark} {draw(texts)}" + draw(st.sampled_from(["", newline]))


def edited(path, before, site, after, comments, newline):
    """The site's new text. `run` checks the second run."""
    result = run({path: before + site + after})
    assert result.left == []
    text = result.texts[path]
    assert text.startswith(before)
    assert text.endswith(after)
    assert all(comment + newline in text for comment in comments)
    assert "\n" not in text.replace(newline, "")
    return text


@given(st.data(), records(), newlines)
def test_python(data, record, newline):
    inputs, expected = record
    members = [f"{PYTHON.spelled(key)}={value!r}" for key, value in inputs.items()]
    body, comments = data.draw(laid_out(members, "#", newline))
    before, after = around(data.draw, PY, "#", newline)
    text = edited("a.py", before, f"cloudflare.Record('r', {body})", after, comments, newline)
    call = parse_module(text).body[-1].value
    assert call.func.attr == "DnsRecord"
    assert {one.arg: one.value.value for one in call.keywords} == expected
    assert all(member in text for member in members if not member.startswith(("value", "allow")))


@given(st.data(), records(), newlines)
def test_typescript(data, record, newline):
    inputs, expected = record
    members = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in inputs.items()]
    body, comments = data.draw(laid_out(members, "//", newline))
    before, after = around(data.draw, TS, "//", newline)
    site = f"new cloudflare.Record('r', {{{body}}});"
    text = edited("a.ts", before, site, after, comments, newline)
    (call,) = TYPESCRIPT.parse("a.ts", text.encode()).calls
    assert call.callee.text == "cloudflare.DnsRecord"
    assert {entry.key: entry.value.value for entry in call.arguments[1].entries} == expected
    assert all(member in text for member in members if not member.startswith(("value", "allow")))


@settings(max_examples=60)
@given(st.data(), records(), newlines, st.booleans())
def test_yaml(data, record, newline, as_block):
    inputs, expected = record
    members = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in inputs.items()]
    comments = [f"# {data.draw(texts)}"] if as_block else []
    if as_block:
        members[data.draw(st.integers(0, len(members) - 1))] += f" {comments[0]}"
    line = f"{newline}      "
    body = line + line.join(members) if as_block else f" {{{', '.join(members)}}}"
    before = f"# ☃{newline}resources:{newline}  r:{newline}    type: cloudflare:"
    after = f"{newline}{newline}outputs: {{value: 1}}{newline}"
    site = f"Record{newline}    properties:{body}"
    text = edited("Pulumi.yaml", before, site, after, comments, newline)
    resource = {"type": "cloudflare:DnsRecord", "properties": expected}
    assert yaml.safe_load(text)["resources"]["r"] == resource


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0")).map("import ".__add__),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_a_file_keeps_its_encoding_and_its_mark(text, encoding, mark):
    data = (mark + text).encode(encoding)
    read = data.decode(json.detect_encoding(data))
    assert Sources(data={"a": data}).encoded("a", f"{read}é") == f"{mark}{text}é".encode(encoding)
