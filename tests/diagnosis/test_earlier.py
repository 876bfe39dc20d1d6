"""After a repair, a step keeps its cause only while it is the same change."""

import pytest

from assistant.diagnosis.earlier import note_for, with_earlier_causes
from assistant.model.report import Finding, PropertyFinding, Remedy, StackReport
from tests.support.building import TYPE, urn


def report(*items, remedies=(), before=None):
    """Each item is a path, its new value, its cause and its rule."""
    properties = [
        PropertyFinding(
            path=path, before=before, after=after, cause=cause, rule=rule, evidence="probed"
        )
        for path, after, cause, rule in items
    ]
    causes = dict.fromkeys(item.cause for item in properties)
    fields = {"causes": tuple(causes), "properties": properties, "remedies": remedies}
    finding = Finding(urn=urn("a"), type=TYPE, op="update", **fields)
    return StackReport(stack="dev", complete=True, findings=[finding])


DEFAULT = ("tier", '"basic"', "provider-change", "live-value")
ERASED = ("user", '""', "provider-change", "live-value")
UNLISTED = ("mode", '"SLOW"', "unexplained", "unknown-author")
ROTATED = ("key", "[secret]", "program", "masked-secret")


@pytest.mark.parametrize(
    ("before", "now", "cause"),
    [
        (DEFAULT, ("tier", '"basic"', "pre-existing", "baseline"), "provider-change"),
        (UNLISTED, ("mode", '"SLOW"', "program", "edited"), "unexplained"),
        pytest.param(
            UNLISTED, ("mode", '"OFF"', "program", "edited"), "program", id="a later edit"
        ),
        pytest.param(
            DEFAULT, ("tier", '"basic"', "program", "edited"), "program", id="written out"
        ),
        pytest.param(
            ROTATED, ("key", "[secret]", "drift", "live-drift"), "drift", id="later drift"
        ),
    ],
)
def test_the_cause_of_a_step_that_a_repair_left(before, now, cause):
    (finding,) = with_earlier_causes(report(now), note_for(report(before))).findings
    assert finding.causes == (cause,)


def test_a_value_that_is_pinned_since_is_no_longer_advised():
    pins = [Remedy(kind="pin", path=path) for path in ("tier", "user")]
    note = note_for(report(DEFAULT, ERASED, remedies=pins))
    now = report(("tier", '"basic"', "pre-existing", "baseline"))
    assert with_earlier_causes(now, note).findings[0].remedies == (pins[0],)


@pytest.mark.parametrize(
    ("left", "advice"),
    [
        (DEFAULT, "Or accept the new value."),
        (ERASED, "Or accept the change, which erases `user`."),
    ],
)
def test_the_advice_warns_of_an_erased_value_until_it_is_pinned(left, advice):
    pins = [Remedy(kind="pin", path=path) for path in ("tier", "user")]
    accept = Remedy(kind="accept", summary="Or accept the change, which erases `user`.")
    note = note_for(report(DEFAULT, ERASED, remedies=[*pins, accept], before='"old"'))
    now = report((*left[:2], "pre-existing", "baseline"), before='"old"')
    assert with_earlier_causes(now, note).findings[0].remedies[-1].summary == advice
