"""The parts of a report that the tests of saved previews compare."""

from assistant.model.urn import name_of
from tests.support.places import RECORDINGS

CASES = RECORDINGS / "cases"


def causes(report):
    return sorted((name_of(f.urn), *f.causes, *f.hazards) for f in report.findings)


def advice(report):
    remedies = (remedy.summary for finding in report.findings for remedy in finding.remedies)
    return " ".join([*remedies, *(error.advice for error in report.stacks[0].errors)])


def changes(report):
    items = (item for finding in report.findings for item in finding.properties)
    return [(item.path, item.before, item.after, item.cause) for item in items]
