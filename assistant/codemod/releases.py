"""Finds the release that a program is written for, and the schemas of the old and the new one."""

from collections.abc import Sequence
from contextlib import closing, suppress

from assistant.codemod.evidence import StateEvidence
from assistant.codemod.pins import version_in_use
from assistant.codemod.result import CodeNote
from assistant.codemod.workspace import Workspace
from assistant.engine.cli import Cli, StackLike, open_workspace
from assistant.model.errors import InputError, PluginError
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.model.schema import PackageSchema
from assistant.plugins.pool import PluginPool
from assistant.schemas.python_sdk import without_overlays
from assistant.system.children import Reaper
from assistant.upgrade.options import Options
from assistant.upgrade.sdks import sdk_schema
from assistant.upgrade.session import project_host


def old_releases(
    workspace: Workspace,
    evidence: StateEvidence,
    package: str,
    version: str,
    options: Options,
    warnings: list[str],
) -> list[Release]:
    """The releases that the code is for, oldest first: from state, `--from` or the pin."""
    named = options.written_by.get(package) or options.written_by.get("")
    # A `--from` without a provider may be about another one that state holds.
    is_certain = package in options.written_by or not evidence.releases
    if named and is_certain and version_key(named) > version_key(version):
        raise InputError(
            f"The code is for {package} {named}, and cannot be edited for the older {version}",
            "No file was changed. `--from` names the old release, and the argument the new one.",
        )
    if evidence.releases:
        olds = sorted(evidence.releases, key=lambda release: version_key(release.version))
        if version_key(olds[0].version) >= version_key(version):
            advice = "If the code is for an older one, name it with `--from`."
            warnings.append(f"State names {olds[0]}. {advice}")
        return olds
    warnings.append(f"No stack has deployed {package}, so no edit rests on state.")
    if named:
        return [Release(package, named)]
    folders = [*(project.program_folder for project in workspace.projects), *workspace.shared]
    pinned = {version_in_use(package, folder) for folder in folders}
    older = [one for one in pinned if one and version_key(one) < version_key(version)]
    if older:
        return [Release(package, one) for one in sorted(older, key=version_key)]
    raise InputError(
        f"No stack has deployed {package} and no manifest pins an older release, so the release "
        "that the code is for is not known",
        f"No file was changed. Name it with --from {package}@VERSION.",
    )


def schemas_of(
    releases: Sequence[Release], workspace: Workspace, stack: StackLike | None
) -> tuple[list[PackageSchema], list[CodeNote]]:
    """Reads each schema from its plugin or its Python SDK, and notes any that has neither."""
    project = next(iter(workspace.projects), None)
    found: dict[Release, PackageSchema] = {}
    if project:
        host = project_host(Cli.of(stack) if stack else Cli(open_workspace(project.folder), ""))
        with (
            closing(Reaper()) as reaper,
            closing(PluginPool(host, Redactor(), reaper, exact=True)) as pool,
        ):
            for release in releases:
                with suppress(PluginError):
                    found[release] = pool.schema(release)
    notes, from_plugins = [], {release for release, schema in found.items() if schema.tokens}
    for release in releases:
        if release not in from_plugins:
            folder = project.program_folder if project else workspace.folder
            found[release] = sdk_schema(release, folder) or PackageSchema({})
        elif not from_plugins.issuperset(releases):
            found[release] = without_overlays(found[release])
        if not found[release].tokens:
            notes.append(
                CodeNote(
                    reason=f"No schema was found for {release}, so edits may be missing",
                    advice=f"Run `pulumi plugin install resource {release.package} "
                    f"{release.version}` or let pip download its Python SDK, and run this again.",
                )
            )
    return [found[release] for release in releases], list(dict.fromkeys(notes))
