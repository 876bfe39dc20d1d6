import pytest

import assistant
from tests.saved.answers import CASES


@pytest.fixture
def check(tmp_path):
    def run(case, file="events.jsonl", *edits, state=True, state_edits=(), **options):
        """Each edit is a pair of texts: the first is replaced by the second."""
        stored = CASES / case / "state.json"
        has_state = state and stored.exists()
        for name, pairs in [(file, edits), *([(stored.name, state_edits)] if has_state else [])]:
            text = (CASES / case / name).read_text()
            for old, new in pairs:
                assert old in text
                text = text.replace(old, new)
            (tmp_path / name).write_text(text)
        return assistant.check_events(
            tmp_path / file, tmp_path / stored.name if has_state else None, **options
        )

    return run
