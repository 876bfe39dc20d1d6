"""Applies recipes to a provider's own entry in state, whose config often holds JSON as text."""

import json
from collections.abc import Sequence
from dataclasses import replace

from assistant.model.edit import Edit
from assistant.model.provider_config import BOOKKEEPING, parsed
from assistant.model.recipe import Recipes
from assistant.model.release import Release
from assistant.model.state import Resource
from assistant.model.values import Properties, Secret, Value, has_secret, opened, revealed
from assistant.repairs.edits import apply_edits
from assistant.repairs.recipe_edits import follow
from assistant.repairs.reshape import EditError


def config_edits(
    provider: Resource, recipes: Recipes, old: Release, new: Release
) -> tuple[Edit, ...]:
    """Return the recipes' edits to a provider's config.

    There are none if a recipe does not fit. The new plugin then gets the config as it is.
    """
    structured = _structured(provider)
    try:
        edits = follow(structured, recipes.matching(structured, old, new))[1]
    except EditError:
        return ()
    return tuple(edits)


def with_config_edits(provider: Resource, edits: Sequence[Edit]) -> Resource:
    """Apply the edits. A setting that they do not change keeps its exact text. Raises EditError."""
    if not edits:
        return provider
    before = _structured(provider)
    after = apply_edits(before, edits)
    return replace(
        after,
        inputs=_as_stored(provider.inputs, before.inputs, after.inputs),
        outputs=_as_stored(provider.outputs, before.outputs, after.outputs),
    )


def _structured(provider: Resource) -> Resource:
    """Return the provider with its JSON text parsed, so that edits can reach inside it."""

    def setting(value: Value) -> Value:
        inner = parsed(value)
        return Secret(inner) if isinstance(value, Secret) and inner is not value else inner

    inputs, outputs = (
        {name: value if name in BOOKKEEPING else setting(value) for name, value in side.items()}
        for side in (provider.inputs, provider.outputs)
    )
    return replace(provider, inputs=inputs, outputs=outputs)


def _as_stored(stored: Properties, before: Properties, after: Properties) -> Properties:
    """Turn edited settings back into JSON text, if that is how state held them."""
    changed = [name for name in before if before[name] != after.get(name)]
    was_text = any(stored[name] != before[name] for name in changed)

    def setting(name: str, value: Value) -> Value:
        if name in before and name not in changed:
            return stored[name]
        if not (was_text and isinstance(opened(value), dict | list)):
            return value
        text = json.dumps(revealed(value), separators=(",", ":"), ensure_ascii=False)
        return Secret(text) if has_secret(value) else text

    return {name: setting(name, value) for name, value in after.items()}
