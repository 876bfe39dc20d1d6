"""A few generated cases. `make twin` runs hundreds."""

from dataclasses import replace

import pytest

from tests.twin.programs import Case, generate
from tests.twin.running import run_case
from tests.twin.subjects import SUBJECTS, TEST_PROVIDER


@pytest.mark.parametrize(
    ("subject", "index"),
    [
        *((TEST_PROVIDER, index) for index in range(3)),
        *((subject, 0) for subject in SUBJECTS),
    ],
    ids=str,
)
def test_a_repaired_stack_previews_like_its_twin(engine, tmp_path, subject, index):
    case = generate(subject.kinds, index + 1, f"ci{subject}")[index]
    result = run_case(subject, case, tmp_path)
    # A repair that the tool refuses leaves more steps, which `make twin` counts.
    is_refused = result.verdict == "more" and result.details["refusals"]
    assert result.verdict in ("equal", "same-steps", "provider") or is_refused, (case, result)


def test_one_preview_gives_the_causes_of_a_rehearsal(engine, tmp_path):
    """On a bump with no edit and no secret, which is where `check` runs the program once."""
    case = generate(TEST_PROVIDER.kinds, 1, "one preview")[0]
    plain = {"secret": None, "source": None, "inside_apply": False, "ignore_changes": ()}
    nodes = tuple(replace(node, **plain) for node in case.before)
    result = run_case(TEST_PROVIDER, Case(nodes, nodes, (), rehearsed=True), tmp_path)
    assert (result.verdict, result.repaired) == ("equal", len(nodes))
    assert result.details["once"] == result.details["check"]
