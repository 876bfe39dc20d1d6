"""`propose`: an upgrade as a git branch and a pull request's text.

It works in a temporary worktree with its own installed packages. It writes no state and pushes
nothing.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from assistant.codemod.diffs import place_after
from assistant.codemod.planning import planned as planned_codemod
from assistant.codemod.result import Codemod, CodeNote
from assistant.codemod.writing import apply_codemod
from assistant.engine.cli import Cli, StackHandle, open_workspace, stack_names
from assistant.files.settings import load_accept_rules
from assistant.files.text import write_output
from assistant.model.errors import AssistantError, InputError
from assistant.model.patterns import is_pattern, stacks_named
from assistant.model.release import Release
from assistant.model.report import Finding, StackReport, Upgrade, stored_urn
from assistant.model.urn import name_of
from assistant.program.project import Project
from assistant.program.source import source_of
from assistant.program.yaml_lines import yaml_declarations
from assistant.project.bumping import make_bump
from assistant.project.choosing import Chooser, Move, Request, parse_requests
from assistant.project.git import Git
from assistant.project.managers.base import Bump
from assistant.project.packages import Packages
from assistant.project.proposal import Proposal, after_repair
from assistant.project.proposal_page import RECIPE_FILE, proposal_page, releases_text
from assistant.reports.markdown import as_markdown
from assistant.system.children import Reaper
from assistant.upgrade.options import Options, Progress, StrPath, old_versions, paths, silent
from assistant.upgrade.recipe_draft import RecipeDraft
from assistant.upgrade.repair import planned as planned_repair
from assistant.upgrade.session import Session, open_session


def propose(
    folder: StrPath,
    releases: str | Iterable[str] = (),
    *,
    branch: str,
    stacks: str | Iterable[str] = (),
    from_version: str | Iterable[str] | None = None,
    recipes: StrPath | Iterable[StrPath] = (),
    live: bool | None = None,
    progress: Progress | None = None,
) -> Proposal:
    """Commit the bump to `releases`, such as `aws@7`, its code edits and its repair to `branch`.

    The branch starts at the commit that is checked out. Commits that others added to it are kept.
    With no `releases`, it completes the bump that the branch already has. `stacks` are names or
    patterns, and by default all of the project's.
    """
    requests, project = parse_requests(releases), Project.find(Path(folder))
    options = Options(old_versions(from_version), paths(recipes), live=live)
    git = Git.around(project.folder)
    git.require_free_branch(branch)
    base, local = git.run("rev-parse", "HEAD"), git.commit_of(f"refs/heads/{branch}")
    tips = git.tips_of(branch)
    kept = [tip for tip in tips if git.has_work_of_others(base, tip)]
    with (
        closing(Reaper()) as reaper,
        reaper.private_folder() as scratch,
        git.worktree(scratch.resolve() / git.folder.name, base) as tree,
    ):
        work = _Work(
            tree, project, project.folder.relative_to(git.folder), options, progress or silent
        )
        proposal = work.run(requests, kept, stacks)
        commit = tree.run("rev-parse", "HEAD")
    if commit == base and proposal.left:
        todo = " ".join(note.reason for note in proposal.left)
        raise InputError("Nothing could be changed, so no branch was made", f"By hand: {todo}")
    if commit == base:
        raise InputError(
            f"The project already has {releases_text(proposal.upgrades)}",
            "Nothing is left to edit or to repair, so no branch was made.",
        )
    # With the same content, the old commits stay, and there is nothing to push.
    alike = (tip for tip in tips if git.answer("diff", "--quiet", tip, commit) is not None)
    commit = next((t for t in alike if all(git.contains(t, one) for one in (base, *kept))), commit)
    git.require_free_branch(branch)
    git.run("update-ref", f"refs/heads/{branch}", commit, local or "")
    subjects = git.run("log", "--reverse", "--format=%s", f"{base}..{commit}").splitlines()
    proposal = proposal.model_copy(
        update={"branch": branch, "commit": commit, "commits": tuple(subjects)}
    )
    title = f"Upgrade {releases_text(proposal.upgrades)} in {project.name}"
    return proposal.model_copy(
        update={"title": title, "text": as_markdown([proposal_page(proposal)])}
    )


@dataclass
class _Work:
    """The steps of `propose` inside the worktree: the bump, the code edits and the repair."""

    tree: Git
    original: Project
    inside: Path
    """The project's folder, from the repository's root."""
    options: Options
    progress: Progress
    edits: list[Codemod] = field(default_factory=list)
    left: list[CodeNote] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    repaired: int = 0

    def run(
        self, requests: Sequence[Request], kept: Sequence[str], wanted: str | Iterable[str]
    ) -> Proposal:
        on_base = {name: one.version or "" for name, one in self._packages().listed.items()}
        base = self.tree.run("rev-parse", "HEAD")
        self._start_from(kept, base)
        self._copy_untracked_config()
        self.progress("Preparing a private environment")
        packages = self._packages().isolated(self.tree.folder.parent)
        moves = self._moves(packages, requests, on_base)
        upgrades = tuple(
            Upgrade(provider=m.name, old=on_base.get(m.name) or m.old, new=m.new) for m in moves
        )
        stacks = self._stacks(packages.env, [wanted] if isinstance(wanted, str) else list(wanted))
        is_bumped = self._bump(packages, upgrades)
        self._edit(stacks, upgrades)
        reports = list(self._repair(stacks, upgrades, base)) if is_bumped else []
        if any(plan.written for plan in self.edits) and any(
            "program" in finding.causes for report in reports for finding in report.findings
        ):
            reason = "The code edits may have caused the changes marked `program`. Check them."
            self.left.append(CodeNote(reason=reason))
        return Proposal(
            branch="",
            commit="",
            upgrades=upgrades,
            stacks=tuple(reports),
            repaired=self.repaired,
            left=tuple(dict.fromkeys(self.left)),
            warnings=tuple(dict.fromkeys(self.warnings)),
        )

    @property
    def _project(self) -> Project:
        folder = self.tree.folder / self.inside
        if not (folder / self.original.file.name).is_file():
            raise InputError(f"{self.original.file} is not committed", "Commit the project first.")
        return Project.find(folder)

    def _packages(self) -> Packages:
        return Packages(self._project, os.environ)

    def _start_from(self, kept: Sequence[str], base: str) -> None:
        """Check out the branch's commits by other people, and merge the base into them.

        Those commits are never rewritten, so the new work goes on top.
        """
        if not kept:
            return
        self.tree.run("checkout", "--quiet", "--detach", kept[0])
        advice = "The branch is as it was. Merge the two by hand, then run this again."
        for commit in (*kept[1:], base):
            message = "Merge the latest commits into the upgrade"
            self.tree.run("merge", "--quiet", "--ff", "-m", message, commit, advice=advice)

    def _copy_untracked_config(self) -> None:
        """Copy the stacks' config files that git does not track. They are not committed."""
        pattern, folder = self.original.config_file("*"), self._project.config_file("*").parent
        for file in pattern.parent.glob(pattern.name):
            if (
                folder.resolve().is_relative_to(self.tree.folder)
                and not (folder / file.name).exists()
            ):
                folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / file.name)

    def _moves(
        self, packages: Packages, requests: Sequence[Request], on_base: Mapping[str, str]
    ) -> list[Move]:
        """Choose the releases: those that the user named, or else those that the branch has."""
        requests = requests or [
            Request(name, one.version)
            for name, one in packages.listed.items()
            if one.version and on_base.get(name, one.version) != one.version
        ]
        if not requests:
            raise InputError("The branch has no bump to complete", "Name a release, as in aws@7.")
        self.progress("Choosing the releases")
        chooser = Chooser(packages, self.options.recipes)
        moves = chooser.moves(requests)
        self.warnings += chooser.warnings
        return moves

    def _stacks(self, env: Mapping[str, str], wanted: Sequence[str]) -> list[StackHandle]:
        # A workspace cannot unset a variable, only empty it.
        changed = {
            k: env.get(k, "") for k in {*env, *os.environ} if env.get(k) != os.environ.get(k)
        }
        workspace = open_workspace(self._project.folder, changed | _same_backend(self.original))
        words = sorted(wanted, key=is_pattern) or ["*"]
        listed = stack_names(workspace)[0] if any(map(is_pattern, words)) else []
        names = (name for word in words for name in stacks_named(word, self.original.name, listed))
        return [StackHandle(name, workspace) for name in dict.fromkeys(names)]

    def _bump(self, packages: Packages, upgrades: Sequence[Upgrade]) -> bool:
        """Make the bump and commit it. Returns False if a person must finish it."""
        releases = [Release(one.provider, one.new) for one in upgrades]
        # A pin that a bot wrote stays as it is spelt.
        missing = [one for one in releases if not packages.has(one)]
        bump = packages.bump(missing)
        install = packages.install({one.package: one.version for one in releases})
        if not bump.by_hand:
            bump += Bump(commands=tuple(one for one in install if one not in bump.commands))
        make_bump(packages, bump, self.progress)
        self.left += [CodeNote(reason=text) for text in bump.by_hand]
        self.warnings += bump.notes
        sdks = self._project.folder / "sdks"
        self.tree.commit(f"Bump {releases_text(upgrades)}", packages.files(), [sdks])
        return not bump.by_hand

    def _edit(self, stacks: Sequence[StackHandle], upgrades: Sequence[Upgrade]) -> None:
        """Make and commit the code edits for each package."""
        for upgrade in upgrades:
            name, project = upgrade.provider, self._project
            # Where no stack has deployed the package, only its old pin tells what the code is for.
            from_pin = replace(self.options, written_by={name: upgrade.old})
            planned = partial(planned_codemod, project, stacks, name, upgrade.new)
            try:
                try:
                    plan = planned(self.options, self.progress)
                except InputError:
                    if self.options.written_by or not upgrade.old:
                        raise
                    plan = planned(from_pin, self.progress)
            except AssistantError as error:
                self.warnings.append(f"No code was edited for {name}. {error.message}.")
                continue
            plan = apply_codemod(plan, confirm=lambda _: True, backup_dir=self.tree.folder.parent)
            self.edits.append(plan)
            self.left += plan.left
            self.warnings += [note.reason for note in plan.warnings]
            files = [(project.folder / file).resolve() for file in plan.files]
            self.tree.commit(f"Edit the program for {name} {upgrade.new}", files)

    def _repair(
        self, stacks: Sequence[StackHandle], upgrades: Sequence[Upgrade], base: str
    ) -> Iterator[StackReport]:
        """Save the repair as a recipe, and report what the pipeline will do with that file."""
        file, draft = self._project.folder / RECIPE_FILE, RecipeDraft(self.options)
        needs_repair = []
        for stack in stacks:
            try:
                with open_session(stack, self.progress) as session:
                    if not session.state.resources:
                        continue
                    report = draft.learn(session)
                    if report.repair and report.repair.repairs:
                        needs_repair.append(stack)
                    else:
                        yield self._located(report, session)
            except AssistantError as error:
                yield StackReport.failed(stack.name, error)
        if self.tree.has_work_of_others(base, "HEAD", file):
            self.warnings.append(f"{RECIPE_FILE} was edited on the branch, so it stays as it is.")
        elif not draft.save(file) and needs_repair and not file.exists():
            write_output(file, "format_version: 1\n")
        self.tree.commit(f"Add the state repair for {releases_text(upgrades)}", [file], [file])
        options = replace(self.options, recipes=(file,), recipes_only=True)
        for stack in needs_repair:
            try:
                with open_session(stack, self.progress) as session:
                    plan = planned_repair(session, options)
                    self.repaired += len(plan.repairs)
                    report = after_repair(plan, load_accept_rules(self._project.folder))
                    yield self._located(report, session)
            except AssistantError as error:
                yield StackReport.failed(stack.name, error)

    def _located(self, report: StackReport, session: Session) -> StackReport:
        """The report with each finding's file and line on the branch."""
        declared = yaml_declarations(self._project)

        def located(finding: Finding) -> Finding:
            entry = session.state.by_urn.get(stored_urn(finding))
            source = source_of(entry) if entry and entry.is_managed else None
            for plan in self.edits if source else ():
                source = source and place_after(plan, source)
            return finding.model_copy(update={"source": declared.get(name_of(finding.urn), source)})

        return report.model_copy(update={"findings": tuple(map(located, report.findings))})


def _same_backend(project: Project) -> dict[str, str]:
    """Return the variable that gives the worktree the project's backend, if it needs one.

    A relative `file://` backend would else be another folder there.
    """
    cli = Cli(open_workspace(project.folder), "")
    with suppress(AssistantError):
        url = cli.json("name the backend", "whoami", "--json", on_stack=False).get("url", "")
        path, mark, query = url.removeprefix("file://").partition("?")
        if url.startswith("file://") and not path.startswith(("/", "~")):
            whole = (project.folder / path).resolve().as_posix()
            return {"PULUMI_BACKEND_URL": f"file://{whole}{mark}{query}"}
    return {}
