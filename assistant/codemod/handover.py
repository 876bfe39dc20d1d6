"""The import file and the steps that a stack needs where the codemod splits a resource.

The codemod writes no state. Until these steps are done, `pulumi up` would delete the old resource.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.splitting import splitting_recipe
from assistant.codemod.evidence import StateEvidence
from assistant.codemod.result import Handover
from assistant.codemod.workspace import Workspace
from assistant.files.text import write_output
from assistant.model.errors import PlanError
from assistant.model.recipe import Recipe
from assistant.model.reimports import (
    IMPORT_FLAGS,
    import_file_text,
    missing_imports,
    not_imported,
    state_steps,
)
from assistant.model.shell import quoted
from assistant.model.state import Resource
from assistant.model.urn import is_default_provider, provider_urn, short_type


def plan_handovers(
    workspace: Workspace, catalogue: Catalogue, evidence: StateEvidence
) -> tuple[tuple[Handover, ...], dict[str, str]]:
    """One for each stack that has such a resource, and the text of each import file to write."""
    by_stack: dict[str, list[tuple[Deployed, Recipe]]] = {}
    for one in evidence.deployed:
        if recipe := splitting_recipe(catalogue.change(one.resource.type)):
            by_stack.setdefault(one.stack, []).append((one, recipe))
    handovers, files = [], dict[str, str]()
    for label, found in by_stack.items():
        in_state = [one.resource for one in evidence.deployed if one.stack == label]
        imports = [
            entry
            for one, recipe in found
            for entry in missing_imports(
                one.resource, [recipe], catalogue.new.version, in_state, evidence.is_public
            )
        ]
        file = None
        if imports:
            text = import_file_text(imports)
            file = _file_for(workspace.folder, label, text, files)
            files |= {} if (workspace.folder / file).exists() else {file: text}
        first, recipe = found[0]
        reason = (
            f"state still has the `{short_type(first.resource.type)}` "
            f"{', '.join(one.name for one, _ in found)}. If `pulumi up` deleted it, "
            f"{recipe.on_delete}."
        )
        *steps, last = _steps(label, [one for one, _ in found], file, in_state)
        for one, recipe in found:
            steps += not_imported(one.resource, [recipe], in_state, evidence.is_public)
        handovers.append(
            Handover(stack=label, reason=reason, import_file=file, steps=(*steps, last))
        )
    return tuple(handovers), files


def _steps(
    label: str, old: Sequence[Deployed], file: str | None, in_state: Sequence[Resource]
) -> Iterator[str]:
    # A stack of another project is labelled `FOLDER:STACK`.
    folder, _, stack = label.rpartition(":")
    flags = f" -C {quoted(folder)}" * bool(folder) + f" --stack {quoted(stack)}"
    yield f"Bump the package, and run `assistant repair{flags}`. Its exit code is 3 for now."
    command = f"pulumi import{flags} --file {quoted(Path(file or '').name)} {IMPORT_FLAGS}"
    providers = (provider_urn(one.resource.provider) for one in old if one.is_old)
    yield from state_steps(
        [one.resource for one in old],
        in_state,
        f"Import the new resources: `{command}`" if file else None,
        [urn for urn in providers if not is_default_provider(urn)],
        flags,
    )
    yield f"Deploy once `assistant check{flags}` exits 0."


def _file_for(root: Path, label: str, text: str, taken: Mapping[str, str]) -> str:
    """A path in the stack's project that is free, or that already holds this text."""
    folder, _, stack = label.rpartition(":")
    stem = "import-" + re.sub(r"[^\w.-]", "-", stack.rpartition("/")[2])
    paths = (Path(folder, f"{stem}{f'-{n}' * (n > 1)}.json").as_posix() for n in count(1))
    return next(
        path
        for path in paths
        if path not in taken
        and (not (file := root / path).exists() or (file.is_file() and _holds(file, text)))
    )


def _holds(file: Path, text: str) -> bool:
    return file.read_bytes().split() == text.encode().split()


@contextmanager
def creating(folder: Path, files: Mapping[str, str]) -> Iterator[None]:
    """Writes these new files, and removes them again if the block fails."""
    if taken := next((path for path in files if (folder / path).exists()), None):
        message = f"{taken} was created since the edits were planned"
        raise PlanError(message, "No file was changed. Run this again.")
    try:
        for path, text in files.items():
            write_output(folder / path, text)
        yield
    except BaseException:
        for path in files:
            (folder / path).unlink(missing_ok=True)
        raise
