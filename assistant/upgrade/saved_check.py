"""Diagnoses a saved preview. It runs neither Pulumi nor a plugin."""

from collections.abc import Iterable
from pathlib import Path

from assistant.diagnosis.error_subjects import with_subjects
from assistant.evidence.build import build_evidence, state_in
from assistant.evidence.mapping import Knowledge, map_resources
from assistant.model.deploy_verdict import SAFE, deploy_verdict
from assistant.model.errors import InputError, PreviewError
from assistant.model.failures import is_about_a_resource
from assistant.model.preview import Preview
from assistant.model.redaction import Redactor
from assistant.model.report import DEFAULT_FAIL_ON, Problem, StackReport
from assistant.model.state import State
from assistant.model.text_preview import TextPreview
from assistant.model.urn import Urn, package_of
from assistant.recipes.loading import load_recipes
from assistant.saved.reading import STANDARD_INPUT, name_of_file, read_preview, read_state
from assistant.upgrade.options import Options
from assistant.upgrade.summary import stack_report

_GIVE_STATE = "run `pulumi stack export --file state.json`, and add `--state state.json`."


def check_saved(events: Path, state_file: Path | None, options: Options) -> StackReport:
    """Read a saved preview and, if given, the stack's exported state, and report on them."""
    if events == state_file == STANDARD_INPUT:
        raise InputError(
            "The preview and the state cannot both come from standard input",
            "Save one of them in a file.",
        )
    state = read_state(state_file) if state_file else None
    preview = read_preview(events, state)
    stored = _stack_of(state.by_urn if state else ())
    project, stack = _stack_of(_urns_in(preview)) or stored or ("", "")
    if state_file and stored and stored != (project, stack):
        raise InputError(
            f"{name_of_file(events)} is of {project}/{stack}, "
            f"but {name_of_file(state_file)} is of {'/'.join(stored)}",
            "Give the state of the stack that was previewed.",
        )
    return _report(stack, project, preview, state, options)


def _report(
    stack: str, project: str, preview: Preview, state: State | None, options: Options
) -> StackReport:
    known = state or state_in(preview)
    types = {Urn.parse(urn).type for urn in (*known.by_urn, *_urns_in(preview))}
    recipes = load_recipes(map(package_of, types), options.recipes)
    redactor = Redactor(known)
    preview, config_errors = with_subjects(preview, known, recipes, redactor)
    mapping = map_resources(known, preview, Knowledge(recipes, options.renames))
    evidence = build_evidence(state, preview, mapping, recipes, redactor)
    report = stack_report(stack, project, evidence, config_errors, preview.caveats)
    return report if state else _asking_for_state(report, preview)


def _asking_for_state(report: StackReport, preview: Preview) -> StackReport:
    """Adds the advice to give `--state`, where only state can say more."""
    if report.errors and not report.findings:
        advice = f"To learn whether a stored resource is at fault, {_GIVE_STATE}"
        errors = tuple(
            error.model_copy(update={"advice": advice})
            if error.kind == PreviewError.kind
            else error
            for error in report.errors
        )
        return report.model_copy(update={"errors": errors})
    # A preview that fails still prints a tidy summary. State shows what it did not reach.
    may_have_failed = isinstance(preview, TextPreview) and not preview.shows_errors
    if may_have_failed and deploy_verdict(report, DEFAULT_FAIL_ON).exit_code == SAFE:
        problem = Problem(
            kind="incomplete",
            message="The text needs no decision, but `--diff` looks the same if a preview stops "
            "early and its errors are not saved",
            advice=f"To confirm that it reached every resource, {_GIVE_STATE}",
        )
        return report.model_copy(update={"complete": False, "errors": (problem,)})
    return report


def _urns_in(preview: Preview) -> list[str]:
    failed = (failure.urn for failure in preview.failures if is_about_a_resource(failure))
    return [*preview.steps, *failed]


def _stack_of(urns: Iterable[str]) -> tuple[str, str] | None:
    """The project and the stack that the first URN names."""
    return next(((urn.project, urn.stack) for urn in map(Urn.parse, urns)), None)
