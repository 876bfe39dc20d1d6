"""Holds the guesses from two schemas to the moves that the shipped recipes make."""

from assistant.model.paths import format_path, generalised, parse_path
from assistant.schemas.successors import successor

_DEEPEST = 7


def removed(old, new, path=()):
    if len(path) < _DEEPEST and old.kind == new.kind == "array":
        yield from removed(old.item, new.item, (*path, 0))
    elif len(path) < _DEEPEST and old.kind == new.kind == "object":
        for name, shape in old.properties.items():
            if name in new.properties:
                yield from removed(shape, new.properties[name], (*path, name))
            else:
                yield (*path, name)


def plain_renames(recipes, old, new):
    """By removed input, where recipes move it with its type unchanged."""
    moves = [p for r in recipes for edit in r.edits for p in edit.placed() if p.op == "move"]
    found = {
        path: [
            move.to
            for move in moves
            if move.path == format_path(generalised(path))
            and (shape := new.inputs.at(parse_path(move.to)))
            and shape.kind == old.inputs.at(path).kind
        ]
        for path in removed(old.inputs, new.inputs)
    }
    return {path: places for path, places in found.items() if places}


def guesses(token, old, new):
    found = (successor(path, token, old, new) for path in removed(old.inputs, new.inputs))
    return {guess.path: format_path(generalised(guess.to)) for guess in found if guess}
