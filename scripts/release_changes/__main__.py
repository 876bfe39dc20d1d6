"""Lists what a release takes away or reshapes, one name a line, for tests/codemod/changes.

    python -m scripts.release_changes OLD NEW > tests/codemod/changes/NAME.txt

Each of OLD and NEW is the wheel of a Python SDK, or the output of `pulumi package get-schema`.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from assistant.model.paths import format_path
from assistant.model.schema import PackageSchema, ResourceSchema
from assistant.schemas.properties import differences
from assistant.schemas.python_sdk import index_of, schema_of


def changes(old: PackageSchema, new: PackageSchema) -> Iterator[str]:
    for noun, members in (("type", _types), ("function", _functions)):
        before, after = members(old), members(new)
        for token, one in sorted(before.items()):
            other = after.get(token)
            if one is None or other is None:
                yield f"{noun} gone {token}"
                continue
            for found in differences(one.inputs, other.inputs):
                if found.kind != "default":
                    yield f"input {found.kind} {token} {format_path(found.path)}"
            # What is inside an output is read too rarely, and too freely, to follow.
            for found in differences(one.outputs, other.outputs, enters=lambda at, _: not at):
                if len(found.path) == 1 and found.kind in ("gone", "reshaped"):
                    yield f"output {found.kind} {token} {format_path(found.path)}"


def _types(schema: PackageSchema) -> dict[str, ResourceSchema | None]:
    provider = f"pulumi:providers:{schema.tokens[0].partition(':')[0]}"
    return {token: schema.resource(token) for token in schema.tokens} | {provider: schema.provider}


def _functions(schema: PackageSchema) -> dict[str, ResourceSchema | None]:
    return {token: schema.function(token) for token in schema.function_tokens}


def _read(path: Path) -> PackageSchema:
    if path.suffix != ".whl":
        return PackageSchema(json.loads(path.read_bytes()))
    archive, root = ZipFile(path), path.name.partition("-")[0]
    names = [name.removeprefix(f"{root}/") for name in archive.namelist()]

    def read(name: str) -> bytes:
        return archive.read(f"{root}/{name}")

    return schema_of(root.removeprefix("pulumi_").replace("_", "-"), index_of(names, read), read)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    given = parser.parse_args()
    print(f"# From {given.old.stem} to {given.new.stem}, by scripts/release_changes.")
    print(*changes(_read(given.old), _read(given.new)), sep="\n")


if __name__ == "__main__":
    main()
