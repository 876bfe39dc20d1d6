"""A diagnosis from saved files, with no Pulumi and no plugin."""

from collections.abc import Iterable
from pathlib import Path

from assistant.evidence.build import build_evidence, completed, state_in
from assistant.evidence.mapping import Knowledge, map_resources
from assistant.model.errors import InputError
from assistant.model.redaction import Redactor
from assistant.model.report import StackReport
from assistant.model.urn import Urn, package_of
from assistant.recipes.loading import load_recipes
from assistant.saved.reading import read_preview, read_state
from assistant.upgrade.options import Options
from assistant.upgrade.summary import stack_report


def check_saved(events: Path, state_file: Path | None, options: Options) -> StackReport:
    preview = read_preview(events)
    state = read_state(state_file) if state_file else None
    stored = _stack_of(state.by_urn if state else ())
    project, stack = _stack_of(preview.steps) or stored or ("", "")
    if stored and stored != (project, stack):
        raise InputError(
            f"{events} is of {project}/{stack}, but {state_file} is of {'/'.join(stored)}",
            "Give the state of the stack that was previewed.",
        )
    if state and preview.abridged:
        preview = completed(preview, state)
    known = state or state_in(preview)
    recipes = load_recipes({package_of(entry.type) for entry in known.resources}, options.recipes)
    mapping = map_resources(known, preview, Knowledge(recipes, options.renames))
    evidence = build_evidence(state, preview, mapping, recipes, Redactor(known))
    return stack_report(stack, project, evidence, warnings=preview.caveats)


def _stack_of(urns: Iterable[str]) -> tuple[str, str] | None:
    return next(((urn.project, urn.stack) for urn in map(Urn.parse, urns)), None)
