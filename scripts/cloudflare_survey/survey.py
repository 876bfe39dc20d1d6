"""Puts one made-up resource of each type to the real plugins, and records what they answer."""

from dataclasses import replace

from assistant.model.paths import format_path
from assistant.repairs.guards import beyond
from scripts.cloudflare_survey.states import generate
from tests.support.cloudflare import NEW, OLD, resource, token, type_name


def survey(bench, name, sample=None):
    """`before` and `after` are the new plugin's steps, with the code edited as the recipes say."""
    stored = generate(name, bench.schema_of(OLD).resource(token(name)), bench.plugin(OLD), sample)
    trial = bench.trial(stored)
    if trial.baseline.op != "same":
        raise ValueError(f"the made-up {name} is not quiet on {OLD}")
    row = {"before": "error" if trial.void else trial.bump.op}
    if any(recipe.steps for recipe in trial.recipes):
        return row | {"after": "guided", "imports": _imports(bench, stored, trial.recipes)}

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
    """Outputs that only become unknown along with the change are left out."""
    changed = beyond(trial.outcome, trial.baseline)
    names = sorted(format_path(path) for path in changed if path[0] in trial.deployed)
    return ", ".join(f"`{name}`" for name in names) + " would change" if changed else ""


def _refresh(bench, stored, entry):
    """A quiet Diff does not show that the new plugin can find the object."""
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


def _imports(bench, stored, recipes):
    """By type: whether the plugin takes the import ID as far as a request to the API."""
    asked = {}
    for item in (item for recipe in recipes for item in recipe.imports):
        if all(condition.holds(stored) for condition in item.when):
            name = type_name(item.type)
            blank = resource(name, {}, {}, item.id.format_map(stored.outputs))
            reached = bool(bench.reads(NEW, replace(blank, outputs={})))
            asked[name] = asked.get(name, True) and reached
    return asked
