"""Gathers the state, the schemas and the files, and plans the edits. It writes no user's file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from assistant.codemod import other_languages
from assistant.codemod.diffs import changed_lines, diff_of
from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.notes import Edits
from assistant.codemod.edits.plan import plan_edits
from assistant.codemod.evidence import StateEvidence
from assistant.codemod.handover import plan_handovers
from assistant.codemod.languages import BY_RUNTIME, YAML, language_of
from assistant.codemod.releases import old_releases, schemas_of
from assistant.codemod.renames import LiveCheck, as_recipe
from assistant.codemod.result import Codemod, CodeNote, FileChange, Rename
from assistant.codemod.sources import Sources, read_sources
from assistant.codemod.stacks import StackReader
from assistant.codemod.workspace import Workspace
from assistant.engine.cli import Cli, StackLike
from assistant.model.errors import InputError, PluginError
from assistant.program.project import Project
from assistant.recipes.loading import load_code_recipes, load_recipes
from assistant.upgrade.options import (
    Options,
    Progress,
    StrPath,
    named_release,
    old_versions,
    paths,
    silent,
)

__all__ = ["StateEvidence", "edited", "plan_codemod", "planned"]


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


def planned(
    code: Project | Workspace,
    stacks: Sequence[StackLike] | None,
    package: str,
    version: str,
    options: Options,
    progress: Progress,
    evidence: StateEvidence | None = None,
    accepted: Sequence[Rename] = (),
) -> Codemod:
    """Plans the edits for a project and for the code that it shares with others.

    `stacks` are the project's own, and None means all of them. `evidence` holds the stacks that
    are already read, and gets the others. `accepted` are renames that the user has agreed to.
    """
    recipes = load_recipes([package], options.recipes).recipes
    code_recipes = load_code_recipes([package], options.recipes)
    workspace = code if isinstance(code, Workspace) else Workspace.around(code, package)
    evidence = evidence or StateEvidence()
    reader = StackReader(workspace, evidence, package, version, options, progress)
    warnings = reader.read(stacks)
    opened = reader.opened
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
    check = LiveCheck(catalogue, plan.renames)
    if options.live is not False:
        reader.confirm(check)
    renames = [*accepted, *check.results()]
    if any(rename.confirmed for rename in check.results()):
        plan = edited(workspace, _with_renames(catalogue, renames), evidence, warnings, missing)
    return plan.model_copy(update={"renames": tuple(renames)})


def edited(
    code: Project | Workspace,
    catalogue: Catalogue,
    evidence: StateEvidence,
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
    handovers, import_files = plan_handovers(workspace, catalogue, evidence)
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
        handovers=handovers,
    )
    plan._import_files = import_files
    plan._changes, plan._numbering = tuple(changes), catalogue.new.numbering
    plan._supplied = frozenset(edits.supplied)
    places = ((note.file or "", note.line or 0) for note in plan.left)
    plan._lengths = tuple(edits.spans.get(place, place[1]) - place[1] for place in places)
    return plan


def _with_renames(catalogue: Catalogue, renames: Iterable[Rename]) -> Catalogue:
    confirmed = [as_recipe(rename, catalogue) for rename in renames if rename.confirmed]
    return replace(catalogue, recipes=[*catalogue.recipes, *confirmed]) if confirmed else catalogue


def _edits(
    workspace: Workspace, sources: Sources, catalogue: Catalogue, evidence: StateEvidence
) -> Edits:
    by_hand = {
        workspace.path_of(project.program_folder): project.language
        for project in workspace.projects
        if project.language not in BY_RUNTIME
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
    other_languages.move_go_imports(unparsed, catalogue, edits)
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
