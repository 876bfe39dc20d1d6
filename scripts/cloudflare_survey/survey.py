"""Upgrades one made-up resource of each type on the real plugins, for the docs' table."""

from dataclasses import replace

from assistant.model.paths import format_path
from assistant.repairs.guards import beyond
from scripts.cloudflare_survey.states import generate
from tests.support.cloudflare import NEW, OLD, resource, token, type_name


def survey(bench, name, sample=None):
    """One row of the table.

    `before` and `after` are the new plugin's steps before and after the repair, with the code
    edited as the recipes say.
    """
    stored = generate(name, bench.schema_of(OLD).resource(token(name)), bench.plugin(OLD), sample)
    trial = bench.trial(stored)
    if trial.baseline.op != "same":
        raise ValueError(f"the made-up {name} is not quiet on {OLD}")
    row = {"before": "error" if trial.void else trial.bump.op}
    if any(recipe.steps for recipe in trial.recipes):
        return row | {
            "after": "guided",
            "imports": imports_that_reach_the_api(bench, stored, trial.recipes),
        }

    unrepaired = replace(stored, urn=trial.carried.urn, type=trial.new_type)
    entry = trial.candidate.resource if trial.candidate else unrepaired
    edits = trial.candidate.edits if trial.candidate else ()
    return row | {
        "after": "error" if trial.void else trial.outcome.op,
        "edits": len(edits),
        "assumed": sorted(edit.path for edit in edits if edit.assumed),
        "reason": trial.refusal or _left_over(trial),
        "refresh": _refresh(bench, stored, entry),
    }


def _left_over(trial):
    """Name the inputs that still change after the repair."""
    changed = beyond(trial.outcome, trial.baseline)
    names = sorted(format_path(path) for path in changed if path[0] in trial.deployed)
    return ", ".join(f"`{name}`" for name in names) + " would change" if changed else ""


def _refresh(bench, stored, entry):
    """Say how the new plugin finds the object on a refresh, which a Diff does not test."""
    old, new = (
        [path.partition("?")[0] for path in bench.reads(*asked)[:1]]
        for asked in ((OLD, stored), (NEW, entry))
    )
    if not new:
        return "fails" if bench.plugin(NEW).read(entry).error else "no request"
    if new == old:
        return "same URL"
    own = stored.id in new[0].split("/")
    return "by ID" if own else "other URL"


def imports_that_reach_the_api(bench, stored, recipes):
    """For each type to import, True if the plugin turns the import ID into an API request."""
    asked = {}
    listed = (item for recipe in recipes for item in recipe.imports)
    for item in (one for entry in listed for one in entry.needed_by(stored)):
        name = type_name(item.type)
        blank = resource(name, {}, {}, item.id.format_map(stored.outputs))
        reached = bool(bench.reads(NEW, replace(blank, outputs={})))
        asked[name] = asked.get(name, True) and reached
    return asked
