"""A provider's config, and which of it says where resources live."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Final

import yaml

from assistant.model.comparison import Likeness, compare
from assistant.model.paths import Path, expand, look_up, may_overlap_any, parse_path
from assistant.model.recipe import TargetKey
from assistant.model.values import INTERNAL, Properties, Value, is_blank, is_masked, opened

BOOKKEEPING: Final = ("version", INTERNAL, "pluginDownloadURL")
"""What the engine keeps among a provider's config."""
_URL: Final = re.compile(r"[a-z][a-z0-9+]*://")
_ABOUT_ACCESS: Final = re.compile(r"proxy|oidc|token|secret|password|credential", re.I)
"""Such a key says how a place is reached, not which."""


def parsed(value: Value, *, as_yaml: bool = False) -> Value:
    """The object or list that a config text holds as JSON or YAML, or else the value itself."""
    text = opened(value)
    if not isinstance(text, str) or not (as_yaml or text.startswith(("{", "["))):
        return value
    try:
        if as_yaml and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            return value  # Aliases can expand without bound.
        return yaml.load(text, yaml.BaseLoader) if as_yaml else json.loads(text)
    except (ValueError, RecursionError, yaml.YAMLError):
        return value


def config_likeness(old: Value, new: Value) -> Likeness:
    return compare(parsed(old), parsed(new))


def moved_keys(
    keys: Iterable[TargetKey], old: Properties, new: Properties, reported: Iterable[Path]
) -> tuple[str, ...]:
    """The keys that name another place in `new`. `reported` is what the provider calls changed."""
    changed = list(reported)
    listed = list(keys)
    keys = [*listed, *_similar_keys(listed, old, new)]
    return tuple(name for key in keys for name in _moved_names(key, old, new, changed))


def _similar_keys(listed: list[TargetKey], old: Properties, new: Properties) -> Iterator[TargetKey]:
    """Unlisted keys that name a place: `serverUrl` ends in a listed name, or the value is a URL."""
    names = {name for key in listed for name in key.names}
    endings = tuple(name[0].upper() + name[1:] for name in names)
    for name in sorted((old.keys() & new.keys()) - {*names, *BOOKKEEPING}):
        is_url = all(_URL.match(str(opened(config[name]))) for config in (old, new))
        if (is_url or name.endswith(endings)) and not _ABOUT_ACCESS.search(name):
            yield TargetKey(names=(name,))


def _moved_names(
    key: TargetKey, old: Properties, new: Properties, reported: list[Path]
) -> Iterator[str]:
    before, after = _name_in(key, old), _name_in(key, new)
    names = dict.fromkeys(filter(None, (before, after)))
    if before is None or after is None:
        # A key that is added or removed may only repeat what the environment gives.
        yield from names if key.absence_counts else ()
        return
    likeness = compare(_place(key, old[before]), _place(key, new[after]))
    hidden_change = before != after or may_overlap_any((after,), reported)
    if likeness is Likeness.DIFFERENT or (likeness is Likeness.MASKED and hidden_change):
        yield from names


def _name_in(key: TargetKey, config: Properties) -> str | None:
    return next((name for name in key.names if not is_blank(parsed(config.get(name)))), None)


def _place(key: TargetKey, value: Value) -> Value:
    """The parts of a value that name the place, or all of it where none of them is found."""
    whole = opened(parsed(value))
    if key.identity and not is_masked(whole):
        document = parsed(whole, as_yaml=True)
        parts = [
            [
                look_up(item, path)
                for text in key.identity
                for path in expand(item, parse_path(text))
            ]
            for item in (document if isinstance(document, list) else [document])
        ]
        if any(part is not None for found in parts for part in found):
            return parts
    return whole
