"""Lists what a release takes away or reshapes, one name a line, for tests/codemod/changes.

    python -m scripts.release_changes OLD NEW > tests/codemod/changes/NAME.txt

Each of OLD and NEW is the wheel of a Python SDK, or the output of `pulumi package get-schema`.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from assistant.model.paths import ANY, format_path
from assistant.model.paths import Path as PropertyPath
from assistant.model.schema import Shape
from scripts.release_changes.wheels import Spec, schema_of

_DEEPEST = 8
"""Some types nest themselves."""


def changes(old: Spec, new: Spec) -> Iterator[str]:
    for section, noun in (("resources", "type"), ("functions", "function")):
        before, after = _members(old, section), _members(new, section)
        for token in sorted(before):
            if token not in after:
                yield f"{noun} gone {token}"
                continue
            for side, one, other in zip(
                ("input", "output"), before[token], after[token], strict=True
            ):
                for kind, path in _differences(one, other, ()):
                    # What is inside an output is read too rarely, and too freely, to follow.
                    if side == "input" or (len(path) == 1 and kind != "required"):
                        yield f"{side} {kind} {token} {format_path(path)}"


def _members(schema: Spec, section: str) -> dict[str, tuple[Shape, Shape]]:
    """The inputs and the outputs of each type or function."""

    def shape(properties: object, required: object = ()) -> Shape:
        spec = {"type": "object", "properties": properties or {}, "required": required}
        return Shape(spec, schema["types"])

    if section == "functions":
        return {
            token: (
                shape(spec.get("inputs", {}).get("properties")),
                shape(spec.get("outputs", {}).get("properties")),
            )
            for token, spec in schema[section].items()
        }
    package = next(iter(schema[section])).partition(":")[0]
    specs = {**schema[section], f"pulumi:providers:{package}": schema["provider"]}
    return {
        token: (
            shape(spec.get("inputProperties"), spec.get("requiredInputs")),
            shape(spec.get("properties")),
        )
        for token, spec in specs.items()
    }


def _differences(old: Shape, new: Shape, path: PropertyPath) -> Iterator[tuple[str, PropertyPath]]:
    if "any" in (old.kind, new.kind) or len(path) > _DEEPEST:
        return
    if old.kind != new.kind:
        yield "reshaped", path
    elif old.kind in ("array", "map"):
        yield from _differences(old.item, new.item, (*path, ANY))
    elif old.kind == "object":
        for name, shape in sorted(old.properties.items()):
            if name in new.properties:
                yield from _differences(shape, new.properties[name], (*path, name))
            else:
                yield "gone", (*path, name)
        for name in sorted({*new.required} - {*old.required}):
            yield "required", (*path, name)


def _read(path: Path) -> Spec:
    return schema_of(path) if path.suffix == ".whl" else dict(json.loads(path.read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    given = parser.parse_args()
    print(f"# From {given.old.stem} to {given.new.stem}, by scripts/release_changes.")
    print(*changes(_read(given.old), _read(given.new)), sep="\n")


if __name__ == "__main__":
    main()
