"""Writes the table in docs/cloudflare-6.md, from the recipes and the survey's results."""

import json
from pathlib import Path

from tests.support.cloudflare import NEW, OLD, recipes, successor, token, type_name
from tests.support.places import ROOT

RESULTS = Path(__file__).with_name("results.json")
PAGE = ROOT / "docs" / "cloudflare-6.md"
_MARK = "<!-- The rest is written by `python -m scripts.cloudflare_survey`. -->\n"


def results():
    return json.loads(RESULTS.read_text())


def covering(name):
    return [recipe for recipe in recipes() if recipe.covers(token(name), OLD, NEW)]


def answer(name):
    """`guided`, `needs nothing` or `repaired`. None if no recipe covers the type."""
    found = covering(name)
    if not found:
        return None
    if all(recipe.steps for recipe in found):
        return "guided"
    return "needs nothing" if all(recipe.needs_nothing for recipe in found) else "repaired"


def page():
    rows = results()
    header = ("Type in 5.49.1", "Answer", "In 6.17.0", "Ran", "Before", "After", "Refresh", "Notes")
    lines = [
        *_totals(rows),
        "",
        _line(header),
        _line(["---"] * len(header)),
        *(_line(_cells(name, row)) for name, row in sorted(rows.items())),
    ]
    return PAGE.read_text().partition(_MARK)[0] + _MARK + "\n" + "\n".join(lines) + "\n"


def _totals(rows):
    yield _line(("Answer", "Types", "Quiet before", "Quiet after"))
    yield _line(("---", "--:", "--:", "--:"))
    for kind in ("needs nothing", "repaired", "guided", "all"):
        chosen = [row for name, row in rows.items() if kind in ("all", answer(name))]
        quiet = [sum(row[when] == "same" for row in chosen) for when in ("before", "after")]
        yield _line((kind, len(chosen), *quiet))


def _cells(name, row):
    found, kind = covering(name), answer(name)
    imports = dict.fromkeys(type_name(item.type) for r in found for item in r.imports)
    if kind == "guided":
        ran = "import ID" if row["imports"] and all(row["imports"].values()) else "no"
        reasons = "; ".join(recipe.reason for recipe in found)
        return name, kind, ", ".join(imports), ran, row["before"], "", "", _sentence(reasons)
    notes = [_sentence(row["reason"])] if row["reason"] else []
    if row["assumed"]:
        notes.append(
            "The cloud must confirm " + ", ".join(f"`{path}`" for path in row["assumed"]) + "."
        )
    notes += [f"Some are guided: {recipe.reason}." for recipe in found if recipe.steps]
    new_name = type_name(successor(token(name)))
    steps = (row["before"], row["after"], row["refresh"])
    return name, kind, new_name * (new_name != name), "yes", *steps, " ".join(notes)


def _sentence(text):
    return f"{text[0].upper()}{text[1:]}."


def _line(cells):
    return "| " + " | ".join(map(str, cells)) + " |"
