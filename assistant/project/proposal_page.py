"""The pull request's text: the verdict, what `pulumi up` will change, and what is left to do."""

from collections.abc import Iterator, Sequence
from typing import Final

from assistant.model.report import Finding, Upgrade
from assistant.model.urn import STACK_TYPE
from assistant.project.proposal import Proposal
from assistant.reports.closing import name_in_report
from assistant.reports.findings import change_line, problem_entry
from assistant.reports.outline import Code, Entry, Line, Page, Section, count, listing

RECIPE_FILE: Final = "upgrade-recipe.yaml"
_VERDICTS: Final = {
    0: "Safe to deploy",
    1: "Not safe to deploy: a stack could not be checked",
    3: "Not safe to deploy yet: this needs a person",
}


def releases_text(upgrades: Sequence[Upgrade]) -> str:
    return ", ".join(f"{one.provider} to {one.new}" for one in upgrades)


def proposal_page(proposal: Proposal) -> Page:
    code, stacks = proposal.exit_code(), [stack.stack for stack in proposal.stacks]
    moves = ", ".join(f"{one.provider} {one.old or '?'} → {one.new}" for one in proposal.upgrades)
    checked: Line = (
        ["Previewed on ", *listing(stacks), "."] if stacks else ["No stack was previewed."]
    )
    summary: list[Line] = [[f"{moves}. ", *checked]]
    changes = list(_changes(proposal))
    if proposal.repaired:
        summary.append(
            [
                f"`{RECIPE_FILE}` repairs the state of {count(proposal.repaired, 'resource')}. "
                "The pipeline must apply it after the merge, and before `pulumi up`."
            ]
        )
    if stacks and not changes and code != 1:
        summary.append([f"`pulumi up` {'then ' * bool(proposal.repaired)}changes nothing."])
    sections = [
        Section("What pulumi up will change", changes, "warning"),
        Section("Left to a person", list(_left(proposal)), "danger"),
        Section("Warnings", [Entry([warning]) for warning in proposal.warnings], "warning"),
    ]
    title = _VERDICTS[code] + " after the state repair" * (code == 0 and bool(proposal.repaired))
    return Page([title], summary, [s for s in sections if s.entries], "danger" if code else "good")


def _changes(proposal: Proposal) -> Iterator[Entry]:
    """One entry for all the resources of one declaration, in all the stacks, that change alike."""
    groups: dict[object, list[tuple[str, Finding]]] = {}
    for stack in proposal.stacks:
        for finding in stack.findings:
            what = finding.source or name_in_report(finding)
            key = (what, finding.op, repr(_details(finding)))
            groups.setdefault(key, []).append((stack.stack, finding))
    for group in groups.values():
        first = group[0][1]
        names = list(dict.fromkeys(name_in_report(finding) for _, finding in group))
        stacks = list(dict.fromkeys(stack for stack, _ in group))
        head: list[str | Code] = [Code(first.source), ": "] if first.source else []
        head += (
            ["the stack's outputs"]
            if first.type == STACK_TYPE
            else [f"{first.op} ", *listing(names, 3)]
        )
        if len(stacks) < len(proposal.stacks):
            head += [" in ", *listing(stacks, 3)]
        head.append(f" ({'accepted' if first.accepted else ', '.join(first.causes)})")
        yield Entry(head, _details(first))


def _details(finding: Finding) -> list[Line]:
    lines: list[Line] = [change_line(i) for i in finding.properties if i.rule != "side-effect"]
    lines += [["fails: ", Code(finding.error)]] if finding.error else []
    lines += [[finding.reason]] if finding.reason and not lines else []
    return [*lines, *([f"{h}: {finding.hazard_reasons.get(h, '')}"] for h in finding.hazards)]


def _left(proposal: Proposal) -> Iterator[Entry]:
    for stack in proposal.stacks:
        for problem in stack.errors:
            entry = problem_entry(problem)
            yield Entry([Code(stack.stack), ": ", *entry.head], entry.details)
        for violation in stack.policy_violations:
            yield Entry([Code(stack.stack), " violates the policy ", Code(violation.policy), "."])
    if not proposal.stacks and not proposal.left:
        yield Entry(["No stack has resources to preview the bump on. Review it yourself."])
    for note in proposal.left:
        place: Line = [Code(f"{note.file}:{note.line}"), ": "] if note.file else []
        yield Entry([*place, note.reason], [[note.advice]] if note.advice else [])
    blocking = (finding for stack in proposal.stacks for finding in stack.verdict().blocking)
    if names := list(dict.fromkeys(map(name_in_report, blocking))):
        yield Entry(
            ["Decide on ", *listing(names), "."],
            [["Edit the program here, or commit the rules that `assistant check` prints."]],
        )
