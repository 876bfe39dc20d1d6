"""The wizard's first half: a preview as things are, the forecast, the code edits and the bump."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os.path import relpath
from pathlib import Path

from assistant.cli.wizard.dialogue import Dialogue
from assistant.cli.wizard.editing import CodeStep, type_checked
from assistant.cli.wizard.pages import forecasts_page, previews_page
from assistant.cli.wizard.sessions import Sessions
from assistant.cli.wizard.stacks import Stacks
from assistant.codemod.planning import StateEvidence
from assistant.fleet.render import pages_of
from assistant.forecast.forecasting import forecasted, unaffected
from assistant.model.errors import AssistantError, DeclinedError
from assistant.model.release import Release, version_key
from assistant.model.report import Report, StackReport
from assistant.model.shell import command_line
from assistant.project.bumping import make_bump
from assistant.project.deployments import is_behind, remember
from assistant.project.forecasts import stepping_stone
from assistant.project.journal import Journal
from assistant.project.managers.base import Bump
from assistant.project.sharing import SharedPackages
from assistant.project.snapshots import restore, snapshot
from assistant.reports.outline import Code, Line, Page, count
from assistant.upgrade import transaction
from assistant.upgrade.check import report_of
from assistant.upgrade.deployed import StateAndPlugins, open_sources, sources_of
from assistant.upgrade.options import Options
from assistant.upgrade.previewed import preview_stack
from assistant.upgrade.rehearsal import prove
from assistant.upgrade.session import Session


@dataclass
class _Subject:
    """One package of the upgrade, with what the stacks have shown about it."""

    release: Release
    old: str
    evidence: StateEvidence = field(default_factory=StateEvidence)
    forecasts: list[StackReport] = field(default_factory=list)


@dataclass
class Preparation:
    """Takes the program to the new releases: previews, forecasts, code edits and the bump."""

    dialogue: Dialogue
    stacks: Stacks
    options: Options
    backup_dir: Path | None
    sessions: Sessions
    packages: SharedPackages
    journal: Journal
    again: str
    """The command that resumes this upgrade."""
    previews_before: dict[str, StackReport] = field(default_factory=dict)
    """Each stack's report before the bump. Empty if the program had the releases already."""
    code: list[CodeStep] = field(default_factory=list)
    bumped: bool = False
    followers: Sequence["Preparation"] = ()
    """Those of the projects that share code with this one, and that this run checks too."""

    def __post_init__(self) -> None:
        self._subjects = [
            _Subject(Release(one.provider, one.new), one.old)
            for one in self.journal.record.upgrades
        ]

    def run(self) -> bool:
        """Run these steps. Returns False if work is left to the user, who has been told what."""
        if self.bumped:
            return True  # With the project that this one follows.
        if self._needs_the_bump():
            # Afterwards their old code is gone, so these are previewed now.
            for follower in () if self.journal.was_cut_short else self.followers:
                self.dialogue.chapter(f"Project {follower.stacks.project.name}")
                follower._needs_the_bump()
            if self.followers:
                paths: Line = ["Paths start at ", Code(relpath(self.stacks.project.folder)), "."]
                self.dialogue.chapter("The projects together", paths)
            return self._bump()
        # The next clean install would undo a bump that the manifests do not have.
        if unpinned := [
            s.release for s in self._subjects if not self.packages.is_pinned(s.release)
        ]:
            self.dialogue.terminal.say(
                f"{_names(unpinned)} is installed, but not pinned.", "yellow"
            )
            return self._bump()
        self.bumped = True
        self.dialogue.terminal.say(f"The program already has {_names(self._releases)}.")
        # Sites that are left do not stop a second run: the check shows whether they matter.
        self._plan_edits()
        if self._code_files and self.dialogue.agrees("Write these edits?"):
            with self.journal.changing(self._code_files):
                self._write_edits()
        return True

    def _needs_the_bump(self) -> bool:
        """True if the program lacks a release. Its stacks are then previewed and forecast."""
        with self.sessions.take(self.stacks.chosen[0]) as session:
            session.progress("Reading the program's provider versions")
            missing = [
                one for one in self._subjects if not self._is_installed(one, session.declared)
            ]
            # After a crash the code may be edited already, and a preview of it would only fail.
            return bool(missing) and (self.journal.was_cut_short or self._look_ahead(session))

    @property
    def _releases(self) -> list[Release]:
        return [subject.release for subject in self._subjects]

    @property
    def _code_files(self) -> list[Path]:
        folder = self.stacks.project.folder
        plans = (step.plan for step in self.code)
        names = (name for plan in plans for name in (*plan.files, *plan._import_files))
        return [(folder / name).resolve() for name in names]

    def _is_installed(self, subject: _Subject, declared: Sequence[Release]) -> bool:
        """True if the program already runs with the subject's release."""
        package, version = subject.release.package, subject.release.version
        found = [one for one in declared if one.package == package]
        if found:
            subject.release = found[0].at(version)
        # Pulumi does not list a component library that has no plugin.
        versions = {one.version for one in found or [self.packages.dependency(package).release]}
        return versions == {version}

    def _sessions(self, first: Session) -> Iterator[Session]:
        yield first
        for stack in self.stacks.chosen[1:]:
            with self.sessions.take(stack) as session:
                yield session

    def _look_ahead(self, first: Session) -> bool:
        """Preview and forecast each stack. False if a preview shows the releases to be in use."""
        for number, session in enumerate(self._sessions(first), 1):
            transaction.require_settled(session)
            with sources_of(session) as sources:
                for subject in self._subjects:
                    self._find_release(subject, sources, is_last=number == len(self.stacks.chosen))
                if not self._preview_as_it_is(session):
                    return False
                if is_behind(session.state, self.journal.versions):
                    remember(self.journal, session)
                for subject in self._subjects:
                    package, version = subject.release.package, subject.release.version
                    subject.evidence.add(sources, package, version, self.options)
                    subject.forecasts.append(self._forecast(sources, package, version))
        self._show_previews()
        self._show_forecasts()
        return True

    def _find_release(self, subject: _Subject, sources: StateAndPlugins, *, is_last: bool) -> None:
        """Complete the subject's release from state, which knows a Terraform provider's address.

        At the last stack, it raises if neither a stack nor a manifest knows the package.
        """
        package, version = subject.release.package, subject.release.version
        is_known = subject.evidence.deployed or package in self.packages.listed
        if unaffected(sources, package, version) is None or (is_last and not is_known):
            targets = sources.targets(package, version, self.options)
            subject.release = next((target.new for target in targets.values()), subject.release)

    def _forecast(self, sources: StateAndPlugins, package: str, version: str) -> StackReport:
        unused = unaffected(sources, package, version)
        return unused or forecasted(sources, package, version, self.options)

    def _preview_as_it_is(self, session: Session) -> bool:
        """Preview a stack before the bump. Returns False if that shows the bump to be made.

        Some languages name a generated package's version only in a preview.
        """
        proof = prove(preview_stack(session, self.options))
        used = {target.new for target in proof.evidence.mapping.targets.values()}
        if all(
            {one.version for one in used if one.package == new.package} == {new.version}
            for new in self._releases
        ):
            self.previews_before.clear()
            return False
        self.previews_before[session.cli.stack] = report_of(proof)
        return True

    def _show_previews(self) -> None:
        reports = tuple(self.previews_before.values())
        self.dialogue.brief(previews_page(reports), pages_of(Report(stacks=reports)))
        changes = sum(len(report.findings) for report in reports)
        if not all(report.complete for report in reports):
            self._ask_to_go_on("The preview fails before the bump")
        elif changes and self.dialogue.asking:
            question = f"{count(changes, 'resource')} would change even without this bump. Go on?"
            if not self.dialogue.agrees(question, default=True):
                raise DeclinedError("You stopped before the bump", "Deploy those changes first.")

    def _show_forecasts(self) -> None:
        for subject in (subject for subject in self._subjects if subject.evidence.deployed):
            whole = pages_of(Report(stacks=tuple(subject.forecasts)))
            self.dialogue.brief(forecasts_page(subject.release, subject.forecasts), whole)
            if stone := self._stepping_stone(subject):
                name = subject.release.package
                self._ask_to_go_on(
                    f"{subject.release} cannot read state that {name} {stone} can",
                    f"Run `assistant upgrade {name}@{stone}` and deploy that first.",
                )
        forecasts = [forecast for subject in self._subjects for forecast in subject.forecasts]
        if not all(forecast.complete for forecast in forecasts):
            self._ask_to_go_on("The forecast is incomplete")
        if any(stack.forecast and stack.forecast.removals for stack in forecasts):
            self._ask_to_go_on("State still holds types that the release lacks")

    def _stepping_stone(self, subject: _Subject) -> str | None:
        package, new = subject.release.package, subject.release.version
        old = min((one.version for one in subject.evidence.releases), key=version_key)

        def forecast(version: str) -> Iterator[StackReport]:
            for stack in self.stacks.chosen:
                with open_sources(stack, self.dialogue.terminal.progress) as sources:
                    yield self._forecast(sources, package, version)

        with suppress(AssistantError):  # Without the list of releases, the forecast stands alone.
            return stepping_stone(
                old,
                new,
                lambda: self.packages.versions(package),
                lambda version: subject.forecasts if version == new else list(forecast(version)),
            )
        return None

    def _ask_to_go_on(self, problem: str, advice: str = "") -> None:
        """Stop before the bump, unless a person chooses to go on. `--yes` does not choose that."""
        question = " ".join(filter(None, [f"{problem}.", advice, "Go on all the same?"]))
        if not (self.dialogue.asking and self.dialogue.agrees(question)):
            advice = advice or f"Fix that first, then run `{self.again}`."
            raise DeclinedError(f"{problem}, so no bump was made", advice)

    def _plan_edits(self) -> None:
        for subject in self._subjects:
            package, options = subject.release.package, self.options
            if subject.old and subject.forecasts and not subject.evidence.deployed:
                options = replace(options, written_by={package: subject.old, **options.written_by})
            self.code.append(
                CodeStep.planned(
                    self.dialogue,
                    self.stacks,
                    package,
                    subject.release.version,
                    options,
                    subject.evidence,
                    subject.forecasts,
                )
            )

    def _write_edits(self) -> None:
        """Write the code edits of every package. If one fails, none is written."""
        before = snapshot(self._code_files)
        try:
            for step in self.code:
                step.write(self.backup_dir)
        except BaseException:
            restore(before, before)
            raise

    def _bump(self) -> bool:
        """Show the edits and the bump, ask, and make both. False if work is left to the user."""
        self._plan_edits()
        bump = self.packages.bump(self._releases)
        heading = f"To move the program to {_names(self._releases)}:"
        self.dialogue.chapter("Bump", [heading], *self._steps(bump))
        if not (bump.commands or bump.rewrites):
            return self._leave(bump.by_hand)
        edits = "Write these edits, and make" if self._code_files else "Make"
        if not self.dialogue.agrees(f"{edits} this bump now?"):
            raise DeclinedError(
                "The bump was not made", f"Make it yourself, then run `{self.again}`."
            )
        # The undo also puts back the files that the user is asked to edit.
        left = (note.file for step in self.code for note in step.plan.left if note.file)
        by_user = [(self.stacks.project.folder / name).resolve() for name in left]
        places = [*self.packages.files(), *self._code_files, *filter(Path.is_file, by_user)]
        self.journal.update(bumped=True)
        group = [one.folder for one in (self.stacks.project, *self.packages.others)]
        for one in (self, *self.followers):
            one.journal.note_together(group)
        with type_checked(self.code), self.journal.changing(places):
            before = snapshot(places)
            try:
                self._write_edits()
                packages = self.packages.reread()  # In YAML, the edits and the pins share a file.
                make_bump(packages, packages.bump(self._releases), self.dialogue.terminal.progress)
            except BaseException:
                restore(places, before)
                raise
        for one in (self, *self.followers):
            one.bumped, one.code = True, self.code
        undo = "The bump is made. `assistant upgrade --undo` undoes all of this upgrade."
        self.dialogue.terminal.say(undo, "green")
        self._name_unchecked_projects()
        return self._wait_for_user(bump)

    def _name_unchecked_projects(self) -> None:
        checked = {one.stacks.project.folder for one in self.followers}
        releases = [f"{name}@{version}" for name, version in self.journal.versions.items()]
        for other in (one for one in self.packages.others if one.folder not in checked):
            folder = relpath(other.folder)
            command = command_line(["assistant", "upgrade", *releases, "--cwd", folder])
            text = f"{folder} has the bump too. Do not deploy it before `{command}` says so."
            self.dialogue.terminal.say(text, "yellow")

    def _wait_for_user(self, bump: Bump) -> bool:
        sites = sum(len(step.plan.left) for step in self.code)
        work = [*[f"Edit the {count(sites, 'site')} left for you."] * bool(sites), *bump.by_hand]
        if not work:
            return True
        if self.dialogue.asking and self.dialogue.agrees(f"{' '.join(work)} Is that done?"):
            return True
        return self._leave(work)

    def _steps(self, bump: Bump) -> Iterator[Line]:
        root = self.stacks.project.folder
        for rewrite in bump.rewrites:
            for line in dict.fromkeys(rewrite.lines):
                yield ["  in ", Code(relpath(rewrite.file, root)), ", set ", Code(line)]
        for command in bump.commands:
            folder = relpath(command.folder, root)
            where: Line = [" in ", Code(folder)] if folder != "." else []
            yield ["  run ", Code(str(command)), *where]
        yield from ([f"  {note}"] for note in (*bump.notes, *bump.by_hand))

    def _leave(self, work: Sequence[str]) -> bool:
        """Tell the user what to do by hand, and how to resume. Always returns False."""
        then: Line = ["Then run ", Code(self.again), ". Do not deploy before it says so."]
        self.dialogue.show(Page(["Your turn"], [*([line] for line in work), then]))
        return False


def _names(releases: Sequence[Release]) -> str:
    return ", ".join(map(str, releases))
