"""Values that a recipe takes from elsewhere in state: the provider's config, or an output."""

from collections.abc import Iterator

from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, bind, look_up, parse_path
from assistant.model.provider_config import parsed
from assistant.model.recipe import RecipeEdit, Source
from assistant.model.state import Resource
from assistant.model.values import Properties, Secret, Value, has_secret, is_zero, opened, revealed
from assistant.repairs.reshape import EditError


class UnknownValueError(EditError):
    """State has no value, or conflicting ones, for a recipe's fill. A live read may give it."""


def agreed_value(resource: Resource, config: Properties, edit: RecipeEdit, path: Path) -> Value:
    """Return the value on which a fill's sources agree. None if an optional fill finds nothing.

    Raises UnknownValueError otherwise: a wrong value, such as another region, is worse than none.
    """
    found = dict(_values(resource, config, edit, path))
    if not found:
        if edit.optional:
            return None
        places = " or ".join(map(str, edit.sources))
        raise UnknownValueError(f"state does not give `{edit.path}`: there is no value in {places}")
    first, *others = found.values()
    if not all(compare(first, other) is Likeness.EQUAL for other in others):
        places = " and ".join(map(str, found))
        raise UnknownValueError(f"{places} do not agree on `{edit.path}`")
    plain = [value for value in found.values() if not has_secret(value)]
    if not plain and not edit.optional:
        raise UnknownValueError(f"only a secret gives `{edit.path}`, and a plan cannot hold one")
    return next(iter(plain), None)


def is_inherited(
    value: Value, resource: Resource, config: Properties, edit: RecipeEdit, path: Path
) -> bool:
    """True if one of the edit's sources holds this same value, so dropping it loses nothing."""
    found = _values(resource, config, edit, path)
    return any(compare(value, other) is Likeness.EQUAL for _, other in found)


def _values(
    resource: Resource, config: Properties, edit: RecipeEdit, path: Path
) -> Iterator[tuple[Source, Value]]:
    for source in edit.sources:
        at = bind(parse_path(source.provider or source.output or ""), parse_path(edit.path), path)
        if source.provider:
            setting = config.get(str(at[0]))
            value = look_up(parsed(setting), at[1:])
            if value is not None and has_secret(setting):
                value = Secret(opened(value))
        elif look_up(resource.inputs, at) is None:
            value = look_up(resource.outputs, at)
        else:
            continue
        if not is_zero(value := _part(value, source)):
            yield source, value


def _part(value: Value, source: Source) -> Value:
    """Return the `field` of the value that the source asks for, counted from 1, or all of it."""
    if source.field is None:
        return value
    text = revealed(value)
    parts = text.split(source.separator) if isinstance(text, str) else []
    part = parts[source.field - 1] if source.field <= len(parts) else None
    return Secret(part) if has_secret(value) else part
