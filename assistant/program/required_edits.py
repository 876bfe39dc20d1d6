"""The edits that a program needs for a new release, from schemas, recipes and stored state."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assistant.model.edit import Edit
from assistant.model.evidence import Trial
from assistant.model.paths import (
    Path,
    format_path,
    generalised,
    look_up,
    parse_path,
)
from assistant.model.recipe import Recipe
from assistant.model.schema import PackageSchema, ResourceSchema
from assistant.model.state import Resource
from assistant.model.urn import short_type
from assistant.model.values import Value, opened, without_defaults
from assistant.repairs.edits import MOVES
from assistant.repairs.fit import carry, deployed_inputs, fitting_edits
from assistant.repairs.reshape import EditError
from assistant.schemas.inputs import missing_inputs, reshaped_inputs
from assistant.schemas.removed import input_is_gone, removed_outputs, type_is_gone
from assistant.schemas.values import newly_required, unknown_keys


@dataclass(frozen=True)
class Need:
    """One edit that the program needs for one resource. docs/forecast.md lists the kinds."""

    kind: str
    summary: str
    path: str = ""
    to: str | None = None
    certain: bool = True
    value: Value = field(default=None, repr=False)


def needs_of(
    stored: Resource,
    new_type: str,
    recipes: Sequence[Recipe],
    old: PackageSchema,
    new: PackageSchema,
    trial: Trial | None,
) -> list[Need]:
    """List the code edits that one deployed resource needs for a new release.

    Pass an empty schema where a release's is not at hand.
    """
    needs = list(_type_needs(stored.type, new_type, recipes, old, new))
    if not any(need.kind == "removed-type" for need in needs):
        schemas = old.resource(stored.type), new.resource(new_type)
        needs += _property_needs(stored, recipes, *schemas, trial)
    # A recipe's advice is for the type, and may not concern the way this resource uses it.
    needs += [Need("recipe", text, certain=False) for recipe in recipes for text in recipe.code]
    return needs


def _type_needs(
    token: str, new_type: str, recipes: Sequence[Recipe], old: PackageSchema, new: PackageSchema
) -> Iterator[Need]:
    name = short_type(token)
    if new_type != token:
        # Without a schema, the old name may live on as a deprecated one.
        summary = f"Use `{short_type(new_type)}` in place of `{name}`"
        yield Need("renamed-type", summary, to=new_type, certain=new.lacks(token))
    elif type_is_gone(token, new, lambda: old) or any(recipe.steps for recipe in recipes):
        heirs = {item.type for r in recipes for item in r.imports} or new.successors(token)
        hint = ", ".join(f"`{short_type(heir)}`" for heir in sorted(heirs))
        yield Need("removed-type", f"`{name}` is gone" + (f"; see {hint}" if hint else ""))


def _property_needs(
    stored: Resource,
    recipes: Sequence[Recipe],
    old: ResourceSchema | None,
    new: ResourceSchema | None,
    trial: Trial | None,
) -> Iterator[Need]:
    try:
        carried, edits = (trial.carried, trial.carrying) if trial else carry(stored, recipes, new)
    except EditError:
        carried, edits = stored, ()
    own = {recipe.id for recipe in (trial.recipes if trial else recipes) if recipe.state_only}
    # An edit that the old schema calls for too is about how the plugin stores a value.
    not_new = fitting_edits(stored, "inputs", old) if old else []
    edits = tuple(edit for edit in edits if edit.source not in own and edit not in not_new)
    yield from _edited_inputs(stored, carried, edits)
    sent = without_defaults(carried.inputs)
    # Without a schema, these are the inputs that the plugin was seen to ignore.
    unmapped_inputs = trial.unmapped_inputs if trial else ()
    unknown = unknown_keys(sent, new.inputs) if new else ()
    unknown = (path for path in unknown if opened(look_up(sent, path)) is not None)
    for path in dict.fromkeys((*unmapped_inputs, *unknown)):
        if not new or input_is_gone(stored, lambda: old, path):
            yield _unmapped_input(path)
    if new:
        already_missing = set(missing_inputs(stored.inputs, old.inputs)) if old else set()
        for path in missing_inputs(deployed_inputs(carried, new)[0], new.inputs):
            if path not in already_missing:
                yield _required(path, look_up(carried.outputs, path))
        for name in newly_required(old, new) if old else ():
            if name in carried.inputs and name not in sent:  # It was the provider's default.
                yield _required((name,), carried.inputs[name])
    if old and new:
        in_use = without_defaults(stored.inputs)
        for path, before, after in reshaped_inputs(in_use, old.inputs, new.inputs):
            summary = f"The input `{_pattern(path)}` is now {after.noun}, not {before.noun}"
            yield Need("reshaped-input", summary, _pattern(path))
    yield from _outputs(stored, edits, old, new)


def _edited_inputs(stored: Resource, carried: Resource, edits: Sequence[Edit]) -> Iterator[Need]:
    """The code edit that matches each edit of the stored inputs."""
    sent = without_defaults(stored.inputs)
    for edit in edits:
        if edit.side != "inputs":
            continue
        path = parse_path(edit.path)
        in_program = look_up(sent, path) is not None
        if edit.op in MOVES and edit.to and in_program:
            before, after = _pattern(path), _pattern(parse_path(edit.to))
            verb = "Rename the input" if edit.op == "move" else "Move the items of the input"
            yield Need("renamed-input", f"{verb} `{before}` to `{after}`", before, after)
        elif edit.op == "drop" and in_program:
            yield Need("removed-input", f"Remove the input `{_pattern(path)}`", _pattern(path))
        elif edit.op in ("copy", "fill"):
            yield _required(path, look_up(carried.inputs, path))


def _pattern(path: Path) -> str:
    return format_path(generalised(path))


def _unmapped_input(path: Path) -> Need:
    """Report an input that is gone.

    The advice is not "remove it": the input may have a successor, which must get its value.
    """
    summary = f"The input `{_pattern(path)}` is gone: set what replaced it, if anything did"
    return Need("removed-input", summary, _pattern(path))


def _required(path: Path, value: Value) -> Need:
    summary = f"Set the input `{_pattern(path)}`, which is now needed"
    return Need("required-input", summary, _pattern(path), value=value)


def _outputs(
    stored: Resource, edits: Sequence[Edit], old: ResourceSchema | None, new: ResourceSchema | None
) -> Iterator[Need]:
    """Yield the outputs that are gone or renamed. State cannot tell if the program reads them."""
    gone: dict[str, str | None] = dict.fromkeys(removed_outputs(stored, old, new) if new else ())
    for edit in edits:
        if edit.side == "outputs" and edit.op in (*MOVES, "drop"):
            gone[_pattern(parse_path(edit.path))] = edit.to and _pattern(parse_path(edit.to))
    for name, to in gone.items():
        summary = f"The output `{name}` is " + (f"now `{to}`" if to else "gone")
        yield Need("removed-output", summary, name, to, certain=False)
