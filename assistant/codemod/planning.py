"""Gathers the state, the schemas and the files, and plans the edits. It writes no user's file."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from assistant.codemod import other_languages
from assistant.codemod.diffs import changed_lines, diff_of
from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.plan import Edits, plan_edits
from assistant.codemod.evidence import Evidence, NewPlugin
from assistant.codemod.languages import BY_RUNTIME, YAML, language_of
from assistant.codemod.releases import old_releases, schemas_of
from assistant.codemod.renames import LiveCheck, as_recipe
from assistant.codemod.result import Codemod, CodeNote, FileChange, Hunk, Rename
from assistant.codemod.sources import Sources, read_sources
from assistant.codemod.workspace import Workspace
from assistant.engine.cli import Cli, StackHandle, StackLike, open_workspace, stack_names
from assistant.model.errors import AssistantError, InputError, PluginError
from assistant.program.project import Project
from assistant.program.source import SOURCE_EXTENSIONS
from assistant.recipes.loading import load_code_recipes, load_recipes
from assistant.upgrade.deployed import open_sources
from assistant.upgrade.options import (
    Options,
    Progress,
    StrPath,
    named_release,
    old_versions,
    paths,
    silent,
)

__all__ = ["Evidence", "all_stacks", "edited", "plan_codemod", "planned"]


def plan_codemod(
    source: StrPath | StackLike | Iterable[StackLike],
    release: str,
    *,
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
) -> Codemod:
    """The edits that a program needs for `release`, such as `cloudflare@6.17.0`.

    `source` is some stacks of one project, or a folder: that of a project, of a library, or of a
    repository with several projects. A folder stands for all their stacks, whose state is the
    evidence for the edits. The program is not run, and none of its files is written.
    """
    package, version = named_release(release)
    options = Options(old_versions(from_version), paths(recipes))
    if isinstance(source, str | os.PathLike):
        workspace = Workspace.at(Path(source), package)
        return planned(workspace, None, package, version, options, progress or silent)
    stacks = list(source) if isinstance(source, Iterable) else [source]
    projects = {Cli.of(stack).project.folder: Cli.of(stack).project for stack in stacks}
    if len(projects) != 1:
        raise InputError("The stacks must be one or more, all of one project")
    (project,) = projects.values()
    return planned(project, stacks, package, version, options, progress or silent)


def all_stacks(project: Project) -> list[StackHandle]:
    workspace = open_workspace(project.folder)
    return [StackHandle(name, workspace) for name in stack_names(workspace)[0]]


def planned(
    code: Project | Workspace,
    stacks: Sequence[StackLike] | None,
    package: str,
    version: str,
    options: Options,
    progress: Progress,
    evidence: Evidence | None = None,
    accepted: Sequence[Rename] = (),
) -> Codemod:
    """Plans the edits for a project and for the code that it shares with others.

    `stacks` are the project's own, and None means all of them. `evidence` holds the stacks that
    are already read, and gets the others. `accepted` are renames that the user has agreed to.
    """
    recipes = load_recipes([package], options.recipes).recipes
    code_recipes = load_code_recipes([package], options.recipes)
    workspace = code if isinstance(code, Workspace) else Workspace.around(code, package)
    evidence, warnings = evidence or Evidence(), list[str]()
    opened = _read_stacks(
        workspace, stacks, evidence, package, version, options, progress, warnings
    )
    olds = old_releases(workspace, evidence, package, version, options, warnings)
    new = olds[-1].at(version)
    progress(f"Reading the schemas of {package}")
    schemas, missing = schemas_of((olds[0], new), workspace, next(iter(opened.values()), None))
    catalogue = Catalogue(olds, new, recipes, code_recipes, *schemas)
    if not catalogue.new_schema.tokens and not catalogue.has_recipes:
        raise PluginError(
            f"There is neither a schema nor a recipe for {new}, so its edits cannot be told",
            f"No file was changed. Run `pulumi plugin install resource {package} {version}`, or "
            "let pip download its Python SDK.",
        )
    progress("Reading the program")
    plan = edited(workspace, _with_renames(catalogue, accepted), evidence, warnings, missing)
    renames = [*accepted, *plan.renames]
    check = LiveCheck(catalogue, plan.renames)
    if options.live is not False and check.is_needed_for(evidence.deployed):
        for label, stack in opened.items():
            deployed = [one for one in evidence.deployed if one.stack == label]
            if check.is_needed_for(deployed):
                progress(f"Reading resources of {label}, to confirm renamed properties")
                with suppress(AssistantError), open_sources(stack) as sources:
                    check.read(NewPlugin(sources, package, version, options), deployed)
        renames = [*accepted, *check.results()]
        if any(rename.confirmed for rename in check.results()):
            plan = edited(workspace, _with_renames(catalogue, renames), evidence, warnings, missing)
    return plan.model_copy(update={"renames": tuple(renames)})


def edited(
    code: Project | Workspace,
    catalogue: Catalogue,
    evidence: Evidence,
    warnings: Sequence[str] = (),
    left: Sequence[CodeNote] = (),
) -> Codemod:
    """Reads the files and plans their edits, once the releases and the state are known."""
    package = catalogue.new.package
    workspace = code if isinstance(code, Workspace) else Workspace.around(code, package)
    sources = read_sources(workspace)
    edits = _edits(workspace, sources, catalogue, evidence)

    def redacted(notes: Iterable[CodeNote]) -> tuple[CodeNote, ...]:
        return tuple(
            n.model_copy(
                update={
                    "reason": evidence.redacted(n.reason),
                    "advice": evidence.redacted(n.advice),
                }
            )
            for n in notes
        )

    if sources.half_written:
        warnings = [*warnings, "An earlier run was killed while it wrote. This one starts over."]
    before, changes, diffs = sources.program | sources.settings, [], []
    for path in sorted(edits.texts.keys() | (sources.half_written.keys() & before.keys())):
        text = edits.texts.get(path, before[path])
        hunks = changed_lines(before[path], text, edits.touched.get(path, ()))
        diffs += [diff_of(path, text, hunks, sources, evidence.redacted)] if hunks else []
        on_disk = sources.half_written.get(path, sources.data[path])
        after = sources.encoded(path, text)
        changes.append(FileChange(path, sources.data[path], after, on_disk, tuple(hunks)))
    plan = Codemod(
        provider=package,
        version=catalogue.new.version,
        folder=str(workspace.folder),
        stacks=tuple(evidence.stacks),
        files=tuple(change.path for change in changes),
        diff="".join(diffs),
        edited=tuple(edits.edited),
        left=redacted([*edits.left, *left]),
        warnings=redacted([*(CodeNote(reason=text) for text in warnings), *edits.warnings]),
        renames=tuple(edits.renames),
    )
    plan._changes, plan._numbering = tuple(changes), catalogue.new.numbering
    return plan


def _with_renames(catalogue: Catalogue, renames: Iterable[Rename]) -> Catalogue:
    confirmed = [as_recipe(rename, catalogue) for rename in renames if rename.confirmed]
    return replace(catalogue, recipes=[*catalogue.recipes, *confirmed]) if confirmed else catalogue


def _edits(
    workspace: Workspace, sources: Sources, catalogue: Catalogue, evidence: Evidence
) -> Edits:
    by_hand = {
        workspace.path_of(project.program_folder): project.runtime
        for project in workspace.projects
        if project.runtime not in BY_RUNTIME
    }
    unparsed = {
        path: text
        for path, text in sources.program.items()
        if language_of(path) is YAML and not path.endswith((".yaml", ".yml"))
    }
    edits = plan_edits(
        {path: text for path, text in sources.program.items() if path not in unparsed},
        catalogue,
        [one for one in evidence.deployed if one.project not in by_hand],
        settings=sources.settings,
        is_public=evidence.is_public,
        folders=workspace.folders,
        unread=sources.unread,
        unread_stacks=evidence.unread_stacks,
    )
    _move_go_imports(unparsed, catalogue, edits)
    for folder, runtime in by_hand.items():
        deployed = [one for one in evidence.deployed if one.project == folder]
        edits.left += dict.fromkeys(other_languages.sites_in_state(runtime, catalogue, deployed))
    named = {(note.file, note.line) for note in edits.left}
    found = other_languages.sites_in(unparsed, catalogue, evidence.deployed)
    edits.left += [note for note in found if (note.file, note.line) not in named]
    for runtime in dict.fromkeys(by_hand.values()):
        tidy = " Run `go mod tidy` first." * (runtime == "go")
        how = "is only searched for names" if unparsed else "is not read"
        advice = f"Compile it on the new release.{tidy}"
        note = CodeNote(reason=f"A `{runtime}` program {how}", advice=advice)
        (edits.warnings if unparsed else edits.left).append(note)
    return edits


def _move_go_imports(texts: Mapping[str, str], catalogue: Catalogue, edits: Edits) -> None:
    for path, text in texts.items():
        if not path.endswith((*SOURCE_EXTENSIONS["go"], "go.mod")):
            continue
        after = other_languages.with_new_go_paths(text, catalogue.new)
        pairs = enumerate(zip(text.split("\n"), after.split("\n"), strict=True))
        if lines := [index for index, (old, new) in pairs if old != new]:
            edits.texts[path] = after
            edits.touched[path] = [Hunk(index, index + 1, index, index + 1) for index in lines]
            edits.edited += [
                CodeNote(file=path, line=i + 1, reason="the SDK's path") for i in lines
            ]


def _read_stacks(
    workspace: Workspace,
    chosen: Sequence[StackLike] | None,
    evidence: Evidence,
    package: str,
    version: str,
    options: Options,
    progress: Progress,
    warnings: list[str],
) -> dict[str, StackLike]:
    """Adds the stacks of every project to the evidence. Returns them by their labels there."""
    opened, unread = {}, []
    for project in workspace.projects:
        is_own, folder = (
            project.folder == workspace.folder,
            workspace.path_of(project.program_folder),
        )
        prefix = "" if is_own else f"{workspace.path_of(project.folder)}:"
        if not project.folder.is_relative_to(workspace.folder):
            warnings.append(
                f"{folder} shares code with this, so it is edited too. Bump it as well."
            )
        try:
            stacks = chosen if is_own and chosen is not None else all_stacks(project)
            for stack in stacks:
                label = prefix + stack.name
                if label not in evidence.stacks:
                    with open_sources(stack, progress) as sources:
                        evidence.add(sources, package, version, options, folder, label)
                opened[label] = stack
        except AssistantError as error:
            if is_own:
                # The code serves every stack, so one that cannot be read is never passed over.
                others = " To go on without a stack, name the others with --stack."
                error.advice = f"No file was changed. {error.advice}{others}"
                raise
            warnings.append(f"No edit rests on the state of {folder}: {error.message}")
            unread.append(f"those of {folder}")
        if is_own and chosen is not None:
            read = {project.config_file(stack.name) for stack in chosen}
            pattern = project.config_file("*")
            others_files = sorted(set(pattern.parent.glob(pattern.name)) - read)
            unread += [file.stem.removeprefix("Pulumi.") for file in others_files]
    evidence.unread_stacks = unread
    # The wizard's own stacks are read before it is known where the program's folder is.
    own = [p for p in workspace.projects if p.folder == workspace.folder]
    for index, one in enumerate(evidence.deployed):
        if own and one.project == ".":
            evidence.deployed[index] = replace(
                one, project=workspace.path_of(own[0].program_folder)
            )
    return opened
