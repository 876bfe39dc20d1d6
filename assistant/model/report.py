"""The report: what the library returns, what `--format json` prints, and what pages are made of."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import Final, Literal

from pydantic import Field, computed_field

from assistant.model.base import Model
from assistant.model.deploy_verdict import HARMFUL_DELETE, POLICY, DeployVerdict, deploy_verdict
from assistant.model.edit import Rebind, Repair
from assistant.model.errors import AssistantError, InputError
from assistant.model.forecast import Forecast

CAUSES: Final = (
    "churn",
    "renamed",
    "provider-change",
    "program",
    "pre-existing",
    "drift",
    "cascade",
    "unexplained",
)
"""The causes that a change can have.

`churn`: the provider reports a change, but nothing really differs. `renamed`: the same object gets
a new type. `provider-change`: the new release really would change something. `program`: the user's
edit. `pre-existing`: the old release shows it too. `drift`: the cloud differs from state.
`cascade`: it follows from another resource's step. `unexplained`: the tool cannot tell.
"""
HAZARDS: Final = (
    "needless-replace",
    "missing-replace",
    "same-object",
    "target-changed",
    "output-changed",
    "protected",
    HARMFUL_DELETE,
)
"""The dangers that a step can have, whatever its cause. See `diagnosis/hazards`."""
DEFAULT_FAIL_ON: Final = frozenset({*CAUSES, *HAZARDS, POLICY} - {"program", "cascade"})
STEPS: Final = ("create", "update", "replace", "delete")
MOST_SHARDS: Final = 1000

EvidenceKind = Literal["inferred", "probed"]
"""`probed` if the provider's plugins were asked, and `inferred` if only the preview was read."""


def fail_on_words(given: str | Iterable[str], also: Collection[str] = ()) -> frozenset[str]:
    """Parse `--fail-on` values, which may hold commas. Raises InputError for an unknown word."""
    texts = [given] if isinstance(given, str) else given
    words = {word.strip() for text in texts for word in str(text).split(",")}
    choices = (*CAUSES, *HAZARDS, POLICY, *STEPS, *also, "none")
    if unknown := words - {*choices}:
        raise InputError(f"{min(unknown)!r} is not one of {', '.join(choices)}")
    return frozenset(words - {"none"})


class PropertyFinding(Model):
    """The cause of the change to one property of a resource."""

    path: str
    """Empty where the provider named no property."""
    cause: str
    evidence: EvidenceKind
    rule: str = ""
    reason: str = ""
    replaces: bool = False
    before: str | None = None
    after: str | None = None
    """Short JSON with secrets masked. None is absent, or not known."""
    fingerprint: str = ""
    """A hash of the two values, if `before` or `after` is cut short. Secrets are left out of it."""
    items_only: bool = False
    """For drift in a list: `before` holds just the removed items, and `after` the added ones."""


class Remedy(Model):
    """One thing that the user can do about a finding."""

    kind: str
    summary: str = ""
    path: str | None = None
    """For a pin, the property to set."""
    version: str | None = None
    link: str | None = None
    steps: tuple[str, ...] = ()
    imports: tuple[dict[str, str], ...] = ()
    """Entries for `pulumi import --file`."""
    snippet: str = ""
    """Text to paste into a file."""
    commands: tuple[str, ...] = ()
    """Quoted for the shell."""


class Finding(Model):
    """One resource that would change, fails or has drifted, with the causes and what to do."""

    urn: str
    previous_urn: str | None = None
    type: str
    op: str
    causes: tuple[str, ...]
    hazards: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    """Least invasive first."""
    properties: tuple[PropertyFinding, ...] = ()
    evidence: EvidenceKind = "inferred"
    rule: str = ""
    reason: str = ""
    """Set where the cause belongs to the resource and not to a property."""
    hazard_reasons: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    culprits: tuple[str, ...] = ()
    """The stored properties that make the provider report a false change.

    They may be other properties than the ones that it reports.
    """
    roots: tuple[str, ...] = ()
    """The URNs of the resources whose steps cause this one."""
    dependents: tuple[str, ...] = ()
    error: str | None = None
    op_after_repair: str | None = None
    notes: tuple[str, ...] = ()
    cohort: str = ""
    """An ID that findings share if they have the same type, step, causes and kinds of remedy.

    Such a group is reported, and decided on, as one.
    """
    release: str | None = None
    """The provider release that the program uses for it, as in `vault@5.9.0`."""
    accepted: str | None = None
    """The reason in the `[[accept]]` rules that cover it. It may still need a repair."""
    accept_rules: str = ""
    """Text for assistant.toml: the `[[accept]]` rules that are still missing to accept it."""
    status: str | None = None
    """For drift: `new`, or `known` to the record."""
    severity: str | None = None
    """For drift: `high` for a deletion or a change to what guards access, else `normal`."""
    first_seen: date | None = None
    """For drift. None where the record has the finding but no date."""
    id: str | None = None
    """For drift: the object's ID in the cloud."""
    source: str | None = None
    """For drift: `file:line` of the declaration, as of the last deployment."""

    @property
    def is_severe(self) -> bool:
        """True for drift of high severity.

        A deletion counts even in a report without severities.
        """
        return self.severity == "high" or (self.status is not None and self.op == "delete")

    @property
    def is_own(self) -> bool:
        """True if it is caused only by the user's edits, or by other resources' steps."""
        return {*self.causes} <= {"program", "cascade"}

    @property
    def is_repairable(self) -> bool:
        """True if `assistant repair` would remove the step, or a part of it."""
        return any(remedy.kind == "repair" for remedy in self.remedies)

    @property
    def real_op(self) -> str:
        """The step that is left once the planned repair, if any, is written."""
        return self.op_after_repair or self.op

    def matches(self, words: Collection[str]) -> bool:
        """True if one of its causes, hazards or steps, or its drift status, is in `words`."""
        # Where nothing is repaired, the engine carries out a rename as a create and a delete.
        steps = (self.op, *(("create", "delete") if self.rule == "rename" else ()))
        return any(word in words for word in (*self.causes, *self.hazards, *steps, self.status))


def stored_urn(finding: Finding) -> str:
    """Return the resource's URN in state. After a rename, that differs from the program's."""
    return finding.previous_urn or finding.urn


class Problem(Model):
    """An error as it appears in a report: what failed, what to do, and whether state changed."""

    kind: str
    message: str
    advice: str = ""
    urn: str | None = None
    state_changed: bool = False
    state_unknown: bool = False
    """True if it is not known whether state changed. `state_changed` is then True to be safe."""

    @classmethod
    def of(cls, error: AssistantError) -> "Problem":
        return cls(
            kind=error.kind,
            message=error.message,
            advice=error.advice,
            state_changed=error.state_changed,
            state_unknown=error.state_unknown,
        )


class PolicyViolation(Model):
    """A mandatory policy that would stop `pulumi up`. It leaves the preview complete."""

    pack: str
    policy: str
    urn: str | None = None
    message: str = ""


class Upgrade(Model):
    provider: str
    old: str
    new: str


class Refusal(Model):
    """A resource that is not repaired, and why."""

    urn: str
    reason: str


class RepairSummary(Model):
    """What a repair would change or has changed, as part of a report."""

    status: str
    """`planned`, `repaired`, `nothing-to-do` or `not-applied`."""
    repairs: tuple[Repair, ...] = ()
    rebinds: tuple[Rebind, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    rehearsed: bool = False
    notes: tuple[str, ...] = ()
    backup: str | None = None


class Noise(Model):
    """A difference between state and the cloud that nobody made, such as a reordered list."""

    urn: str
    path: str
    rule: str


class Ignored(Model):
    """Drift that an `[[ignore]]` rule covers, with that rule's reason."""

    finding: Finding
    reason: str


class DriftSummary(Model):
    """What a drift run found besides its findings."""

    read: int = 0
    """How many resources the cloud answered for."""
    noise: tuple[Noise, ...] = ()
    ignored: tuple[Ignored, ...] = ()
    resolved: tuple[str, ...] = ()
    """Resources that the drift record lists, and that no longer differ."""
    record_keys: tuple[str, ...] = ()
    """The stack's key in the drift record, then its keys under other names.

    Empty means its label.
    """
    checked_on: date | None = None
    """The day of the read, in UTC."""


class StackReport(Model):
    """The result for one stack."""

    stack: str
    project: str = ""
    complete: bool
    errors: tuple[Problem, ...] = ()
    unreached: tuple[str, ...] = ()
    """The URNs in state that the preview did not get to, because it stopped early."""
    findings: tuple[Finding, ...] = ()
    warnings: tuple[str, ...] = ()
    upgrades: tuple[Upgrade, ...] = ()
    quiet: int = 0
    """How many resources have no change."""
    repair: RepairSummary | None = None
    forecast: Forecast | None = None
    drift: DriftSummary | None = None
    policy_violations: tuple[PolicyViolation, ...] = ()

    @property
    def label(self) -> str:
        """The stack's name with its project, which is unique in a run over many projects."""
        return stack_label(self.project, self.stack)

    @property
    def failing(self) -> bool:
        return not self.complete or bool(self.errors)

    def verdict(self, fail_on: Collection[str] = DEFAULT_FAIL_ON) -> DeployVerdict:
        return deploy_verdict(self, fail_on)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def safe_to_deploy(self) -> bool | None:
        """True if `pulumi up` would now do only what the user wrote or accepted.

        None for a forecast or a drift report, which do not run the program.
        """
        return None if self.forecast or self.drift else self.verdict().exit_code == 0

    @classmethod
    def failed(cls, stack: str, error: AssistantError) -> "StackReport":
        return cls(stack=stack, complete=False, errors=(Problem.of(error),))


def stack_label(project: str, stack: str) -> str:
    return f"{project}/{stack}" if project and stack.count("/") < 2 else stack


class Shard(Model):
    """Part `index` of a run that `--shard` split into `total` parts."""

    index: int = Field(ge=1)
    total: int = Field(ge=1, le=MOST_SHARDS)
    fleet: tuple[str, ...] = ()
    """The label of every stack in the whole run, so that a merge can account for each."""


class Report(Model):
    """The result of one command, for one stack or many."""

    format_version: Literal[1] = 1
    stacks: tuple[StackReport, ...]
    shard: Shard | None = None
    errors: tuple[Problem, ...] = ()
    """Failures of the run as a whole, such as a missing shard or an undelivered notification."""

    @property
    def complete(self) -> bool:
        return not self.errors and not any(stack.failing for stack in self.stacks)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for stack in self.stacks for finding in stack.findings)

    def with_error(self, error: AssistantError) -> "Report":
        return self.model_copy(update={"errors": (*self.errors, Problem.of(error))})

    def exit_code(self, fail_on: Collection[str] = DEFAULT_FAIL_ON) -> int:
        """Return the worst of the stacks' exit codes: 1 is worse than 3, and 3 is worse than 0.

        Raises InputError for an unknown word in `fail_on`, since a typo would silently never fail.
        """
        words = fail_on_words(fail_on or (), also=("new", "known"))
        codes = {stack.verdict(words).exit_code for stack in self.stacks}
        return 1 if self.errors or 1 in codes else max(codes, default=0)


def cohorts(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Group the findings that have the same type, step, causes and kinds of remedy."""
    grouped: dict[str, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.cohort, []).append(finding)
    return list(grouped.values())
