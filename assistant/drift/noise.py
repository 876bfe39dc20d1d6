"""The noise rules: which differences between state and the cloud are not drift.

A difference is drift unless a rule here has evidence that nobody edited the object. The first rule
in `RULES` that applies names it in the report. docs/drift.md lists the rules for users.
"""

from collections.abc import Callable, Sequence
from typing import Final

from assistant.drift.observation import Difference, Observation
from assistant.drift.server_defaults import is_known_unset, is_new_field, may_be_unrecorded
from assistant.drift.surroundings import Surroundings
from assistant.drift.values import canonical, is_reordered, name_words, singular
from assistant.model.paths import Path, leaves, look_up, may_overlap_any, provider_path
from assistant.model.values import has_secret, is_blank, is_object, opened


def _is_under_ignore_changes(seen: Observation, difference: Difference, _: Surroundings) -> bool:
    return any(_covers(provider_path(text), difference.path) for text in seen.stored.ignore_changes)


def _is_empty(seen: Observation, difference: Difference, _: Surroundings) -> bool:
    """Both values are empty. False, 0 and an empty block count only if the plugin leaves them.

    They are settings where the provider's default is something else.
    """
    path, before, after = difference
    if not (is_blank(before) and is_blank(after)):
        return False
    zeros = [opened(value) for _, value in leaves([before, after])]
    is_block = seen.live_diff is not None and any(map(is_object, zeros))
    is_setting = is_block or any(isinstance(value, int | float) for value in zeros)
    return seen.would_leave(path) or not is_setting


def _is_output_only(seen: Observation, difference: Difference, _: Surroundings) -> bool:
    """No program can set the property, and its change alone does not make the plugin act."""
    return seen.is_input(difference.path) is False and not seen.would_change(difference.path)


def _is_in_another_order(seen: Observation, difference: Difference, _: Surroundings) -> bool:
    path, before, after = difference
    return seen.would_leave(path) and is_reordered(before, after)


def _is_write_only(seen: Observation, difference: Difference, _: Surroundings) -> bool:
    path, before, after = difference
    return seen.would_leave(path) and has_secret(before) and is_blank(after)


def _is_respelled(seen: Observation, difference: Difference, stack: Surroundings) -> bool:
    """The cloud returns the deployed value in its own spelling, as `www.example.com` for `www`.

    Once state holds the cloud's spelling, `noticed` lacks the path, and a further change is drift.
    """
    path, before, after = difference
    if not seen.would_leave(path):
        return False
    if canonical(before) == canonical(after) or seen.equals_input(path, after):
        return True
    return path in seen.noticed and not stack.spellings.differs_from_peers(seen.stored, difference)


def _is_implicit_item(seen: Observation, difference: Difference, _: Surroundings) -> bool:
    """A read leaves out a list item that the resource also has a switch for.

    A list `policies` beside a switch `noDefaultPolicy` is read without its item `default`. The
    rule needs a list that cannot be changed in place, and a switch that has not changed.
    """
    lost = difference.only_lost_items
    if not (lost and seen.live and seen.schema and seen.would_replace_for(difference.path)):
        return False
    stored, live = seen.stored.outputs, seen.live.outputs
    switches = [
        set(map(singular, name_words(name)))
        for name, shape in seen.schema.inputs.properties.items()
        if shape.kind == "boolean"
        and bool(opened(stored.get(name))) == bool(opened(live.get(name)))
    ]
    nouns = name_words(str(difference.path[-1]))[-1:]
    return all(
        isinstance(item, str)
        and any({item.lower(), *map(singular, nouns)} <= words for words in switches)
        and item.lower() not in map(singular, nouns)
        for item in lost
    )


def _is_server_default(seen: Observation, difference: Difference, stack: Surroundings) -> bool:
    """The release that wrote state did not record this field, and the value is the server's own.

    A new field that the plugin would leave counts, unless the type's other resources contradict
    it. Any other value must be the one that they have too.
    """
    if not may_be_unrecorded(seen, difference):
        return False
    is_new, is_left = is_new_field(seen, difference.path), seen.would_leave(difference.path)
    agreement = stack.peers.agreement(seen, difference)
    if stack.guards_access(seen, difference):
        return is_new and agreement.is_unanimous
    if is_left and not is_known_unset(seen, difference.path):
        if is_new or not isinstance(opened(difference.after), list):
            return not agreement.is_contradicted
    return (is_new or is_left) and agreement.is_majority


def _is_never_stored(seen: Observation, difference: Difference, stack: Surroundings) -> bool:
    """State has no value for a top-level property, and the plugin would leave the cloud's.

    Not for a list, whose items somebody put there, for anything that guards access, or for a value
    that the type's other resources show to be no default.
    """
    path, before, after = difference
    return (
        seen.would_leave(path)
        and opened(before) is None
        and len(path) == 1
        and not isinstance(opened(after), list)
        and not stack.guards_access(seen, difference)
        and not stack.peers.agreement(seen, difference).is_contradicted
    )


RULES: Final[dict[str, Callable[[Observation, Difference, Surroundings], bool]]] = {
    "ignore-changes": _is_under_ignore_changes,
    "empty": _is_empty,
    "output-only": _is_output_only,
    "order": _is_in_another_order,
    "write-only": _is_write_only,
    "respelled": _is_respelled,
    "implicit-item": _is_implicit_item,
    "server-default": _is_server_default,
    "never-stored": _is_never_stored,
}
ATTACHED: Final = "attached"
"""Names what another resource of the stack put there. `attachments.py` has that rule."""
REPEATED: Final = "repeated"
"""Names a copy of another difference, as in `tagsAll`."""

DESCRIPTIONS: Final = {
    "ignore-changes": "under `ignoreChanges`",
    "empty": "null against empty",
    "output-only": "outputs that no program can set",
    "order": "the same items in another order",
    "write-only": "secrets that the cloud does not return",
    "respelled": "the deployed value, as the cloud spells it",
    "implicit-item": (
        "list items that the provider leaves out when it reads (do not refresh such a resource: "
        "the next `pulumi up` would replace it)"
    ),
    "server-default": "the server's defaults, which an earlier release did not record",
    "never-stored": "absent from state and left alone by the provider",
    ATTACHED: "put there by another resource of the stack",
    REPEATED: "copies of another property",
    # `field_managers.py` has these rules.
    "bookkeeping": "the server's own records, such as an object's status",
    "controller": "written by the cluster's own controllers, and not set by the program",
    "new-default": "defaults that the server has filled in since the deployment",
    "not-patched": "fields of a patched object that the patch does not set",
}
"""What a report says about each rule's differences."""


def noise_rules(
    seen: Observation, found: Sequence[Difference], stack: Surroundings
) -> dict[Path, str | None]:
    """For each difference, the name of the rule that makes it noise, or None."""
    if seen.writes:
        # The other rules guess at what a provider did to a value. Here the server has told us.
        return {
            d.path: "ignore-changes" if _is_under_ignore_changes(seen, d, stack) else None
            for d in found
        }
    names = {
        difference.path: next(
            (name for name, applies in RULES.items() if applies(seen, difference, stack)), None
        )
        for difference in found
    }
    originals = [d for d in found if names[d.path] in (None, "ignore-changes", "respelled")]
    for difference in found:
        if not names[difference.path] and any(_repeats(seen, difference, d) for d in originals):
            names[difference.path] = REPEATED
    return names


def _repeats(seen: Observation, copy: Difference, original: Difference) -> bool:
    """True if `copy` only mirrors `original`: as `tagsAll` does `tags`, or under a second name."""
    (key, *rest), other = copy.path, original.path[0]
    if key == other or seen.is_declared(copy.path) or seen.live is None:
        return False
    values = [copy.before, copy.after]
    is_text = all(isinstance(opened(value), str) and opened(value) for value in values)
    if is_text and seen.is_declared(original.path):
        return canonical(values) == canonical([original.before, original.after])
    twin = (other, *rest)
    sides = (seen.stored.outputs, seen.live.outputs)
    return (
        str(key).startswith(str(other))
        and any(is_object(opened(look_up(side, (key,)))) for side in sides)
        and may_overlap_any(twin, [original.path])
        and canonical([look_up(side, twin) for side in sides]) == canonical(values)
    )


def _covers(pattern: Path, path: Path) -> bool:
    """True if an `ignoreChanges` pattern names this path, or a property that holds it."""
    return len(pattern) <= len(path) and all(
        part == actual or not isinstance(part, str | int)
        for part, actual in zip(pattern, path, strict=False)
    )
