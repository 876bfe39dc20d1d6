"""Gathers the state, the schemas and the files, and plans the edits. It writes nothing."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from assistant.codemod.diffs import diff_of
from assistant.codemod.edits.catalogue import Catalogue
from assistant.codemod.edits.deployed import Deployed
from assistant.codemod.edits.plan import ENDINGS, plan_edits
from assistant.codemod.result import Codemod, CodeNote, FileChange
from assistant.codemod.sources import read_sources
from assistant.engine.cli import Cli, StackHandle, StackLike, open_workspace, stack_names
from assistant.model.errors import AssistantError, InputError, PluginError
from assistant.model.redaction import Redactor
from assistant.model.release import Release, version_key
from assistant.model.schema import PackageSchema
from assistant.model.urn import package_of
from assistant.model.values import Value
from assistant.plugins.pool import PluginPool
from assistant.program.project import Project
from assistant.program.required_edits import needs_of
from assistant.program.source import file_and_line, source_of
from assistant.recipes.loading import load_code_recipes, load_recipes
from assistant.system.children import Reaper
from assistant.upgrade.deployed import StateAndPlugins, open_sources
from assistant.upgrade.options import (
    Options,
    Progress,
    StrPath,
    named_release,
    old_versions,
    paths,
    silent,
)
from assistant.upgrade.session import project_host


@dataclass
class Evidence:
    """What the project's stacks have deployed of one provider."""

    stacks: list[str] = field(default_factory=list)
    deployed: list[Deployed] = field(default_factory=list)
    releases: set[Release] = field(default_factory=set)
    redactors: list[Redactor] = field(default_factory=list)

    def add(self, sources: StateAndPlugins, package: str, version: str, options: Options) -> None:
        managed = (entry for entry in sources.state.resources if entry.is_managed)
        is_used = any(package_of(entry.type) == package for entry in managed)
        users = sources.users(package) if is_used else []
        for entry, release in [(entry, sources.release_of(entry, options)) for entry in users]:
            is_old = version_key(release.version) != version_key(version)
            self.releases.add(release)
            self.deployed.append(Deployed(entry, sources.stack, is_old))
        self.stacks.append(sources.stack)
        self.redactors.append(sources.redactor)

    def is_public(self, value: Value) -> bool:
        return not any(redactor.holds_secret(value) for redactor in self.redactors)

    def redacted(self, text: str) -> str:
        for redactor in self.redactors:
            text = redactor.text(text)
        return text


def plan_codemod(
    source: StrPath | StackLike | Iterable[StackLike],
    release: str,
    *,
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    progress: Progress | None = None,
) -> Codemod:
    """The edits that a program needs for `release`, such as `cloudflare@6.17.0`.

    `source` is a project's folder, which stands for all its stacks, or some stacks of one
    project. Their state is the evidence for the edits. The program is not run, and nothing is
    written.
    """
    package, version = named_release(release)
    options = Options(old_versions(from_version), paths(recipes))
    if isinstance(source, str | os.PathLike):
        project = Project.find(Path(source))
        stacks: Sequence[StackLike] = all_stacks(project)
    else:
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
    project: Project,
    stacks: Sequence[StackLike],
    package: str,
    version: str,
    options: Options,
    progress: Progress,
    evidence: Evidence | None = None,
) -> Codemod:
    """`evidence` holds the stacks that are already read, and gets the others."""
    recipes = load_recipes([package], options.recipes).recipes
    code_recipes = load_code_recipes([package], options.recipes)
    evidence = evidence or Evidence()
    _read_stacks(evidence, stacks, package, version, options, progress)
    olds, warnings = _old_releases(evidence, package, version, options)
    new = olds[-1].at(version)
    progress(f"Reading the schemas of {package}")
    cli = Cli.of(stacks[0]) if stacks else Cli(open_workspace(project.folder), "")
    old_schema, new_schema = _schemas(cli, olds[0], new, warnings)
    catalogue = Catalogue(olds, new, recipes, code_recipes, old_schema, new_schema)
    if not new_schema.tokens and not catalogue.has_recipes:
        raise PluginError(
            f"There is neither a schema nor a recipe for {new}, so its edits cannot be told",
            f"No file was changed. Run `pulumi plugin install resource {package} {version}`.",
        )
    progress("Reading the program")
    return edited(project, catalogue, evidence, warnings)


def edited(
    project: Project, catalogue: Catalogue, evidence: Evidence, warnings: Sequence[str] = ()
) -> Codemod:
    sources, is_editable = read_sources(project), project.runtime in ENDINGS
    edits = plan_edits(
        sources.program,
        catalogue,
        evidence.deployed if is_editable else (),
        settings=sources.settings,
        is_public=evidence.is_public,
    )
    left = edits.left if is_editable else [*edits.left, *_by_hand(project, catalogue, evidence)]
    if evidence.deployed and not is_editable:
        unseen = "so calls of functions, reads of outputs and undeployed resources are not listed"
        warnings = [*warnings, f"A `{project.runtime}` program is not read, {unseen}."]

    def redacted(notes: Iterable[CodeNote]) -> tuple[CodeNote, ...]:
        return tuple(n.model_copy(update={"reason": evidence.redacted(n.reason)}) for n in notes)

    texts = dict(sorted(edits.texts.items()))
    plan = Codemod(
        provider=catalogue.new.package,
        version=catalogue.new.version,
        folder=str(project.folder),
        stacks=tuple(evidence.stacks),
        files=tuple(texts),
        diff="".join(
            diff_of(path, text, sources, evidence.redacted) for path, text in texts.items()
        ),
        edited=tuple(edits.edited),
        left=redacted(left),
        warnings=redacted(
            [*(CodeNote(reason=w) for w in warnings), *sources.unread, *edits.warnings]
        ),
    )
    plan._changes = tuple(
        FileChange(path, sources.data[path], sources.encoded(path, text))
        for path, text in texts.items()
    )
    return plan


def _read_stacks(
    evidence: Evidence,
    stacks: Sequence[StackLike],
    package: str,
    version: str,
    options: Options,
    progress: Progress,
) -> None:
    for stack in [stack for stack in stacks if stack.name not in evidence.stacks]:
        try:
            with open_sources(stack, progress) as sources:
                evidence.add(sources, package, version, options)
        except AssistantError as error:
            # The code serves every stack, so one that cannot be read is never passed over.
            others = f" To go on without {stack.name}, name the others with --stack."
            error.advice = f"No file was changed. {error.advice}{others * (len(stacks) > 1)}"
            raise


def _old_releases(
    evidence: Evidence, package: str, version: str, options: Options
) -> tuple[list[Release], list[str]]:
    """Oldest first, with any warning."""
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
        if version_key(olds[0].version) < version_key(version):
            return olds, []
        return olds, [
            f"State names {olds[0]}. If the code is for an older one, name it with `--from`."
        ]
    warning = f"No stack has deployed {package}, so no edit rests on state."
    if named:
        return [Release(package, named)], [warning]
    raise InputError(
        f"No stack has deployed {package}, so the release that the code is for is not known",
        f"No file was changed. Name it with --from {package}@VERSION.",
    )


def _schemas(
    cli: Cli, old: Release, new: Release, warnings: list[str]
) -> tuple[PackageSchema, PackageSchema]:
    host = project_host(cli)
    schemas = []
    with (
        closing(Reaper()) as reaper,
        closing(PluginPool(host, Redactor(), reaper, exact=True)) as pool,
    ):
        for release in (old, new):
            try:
                schema, problem = pool.schema(release), f"The plugin {release} embeds no schema"
            except PluginError as error:
                schema, problem = PackageSchema({}), error.message.rstrip(".")
            if not schema.tokens:
                warnings.append(f"{problem}, so edits that only a schema shows may be missing.")
            schemas.append(schema)
    return schemas[0], schemas[1]


def _by_hand(project: Project, catalogue: Catalogue, evidence: Evidence) -> list[CodeNote]:
    """For a language that cannot be edited: what `forecast` lists, at the lines that state has."""
    if not evidence.deployed:
        reason = f"A `{project.runtime}` program is not read, and no state shows what it needs"
        return [CodeNote(reason=reason, advice="Bump the package, and follow the compiler.")]
    notes: dict[CodeNote, None] = {}
    for one in (one for one in evidence.deployed if one.is_old):
        change = catalogue.change(one.resource.type)
        recipes = [r for r in change.recipes if all(test.holds(one.resource) for test in r.when)]
        schemas = catalogue.old_schema, catalogue.new_schema
        needs = needs_of(one.resource, change.new_token, recipes, *schemas, None)
        if any(need.certain for need in needs) or change.renamed:
            file, line = file_and_line(source_of(one.resource))
            note = CodeNote(
                file=file,
                line=line,
                reason=f"`{one.resource.type}`: a {project.runtime} program is edited by hand",
                advice=" ".join(
                    dict.fromkeys(
                        need.summary.rstrip(".") + "."
                        for need in needs
                        if need.certain or need.kind == "recipe"
                    )
                ),
            )
            notes[note] = None
    return list(notes)
