"""A few generated cases whose previews are compared. `make twin ARGS=--previews` runs hundreds."""

import pytest

from tests.twin.previews import compare_previews
from tests.twin.subjects import SUBJECTS, TEST_PROVIDER


@pytest.mark.parametrize(
    ("subject", "seed"),
    [
        *((subject, 1) for subject in (TEST_PROVIDER, *SUBJECTS)),
        *(pytest.param(TEST_PROVIDER, seed, marks=pytest.mark.exhaustive) for seed in (2, 3)),
    ],
    ids=str,
)
def test_a_repaired_stack_previews_like_its_twin(engine, tmp_path, subject, seed):
    result = compare_previews(subject, seed, tmp_path)
    # A repair that the tool refuses leaves more steps, which `make twin` counts.
    is_refused = result.verdict == "more" and result.details["refusals"]
    assert result.verdict in ("equal", "same-steps", "provider") or is_refused, result.in_full()
