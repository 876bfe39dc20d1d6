"""Small projects that once got a wrong edit, or none and no word of it."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from assistant.codemod.planning import StateEvidence
from assistant.model.release import Release
from tests.codemod import releases
from tests.codemod.folders import apply, plan
from tests.codemod.support import catalogue, deployed, reasons

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def edit(folder):
    """Copies a case and edits it. Gives the text of one file, and the result."""

    def run(case, file, known=None, state=(), inside="."):
        root = shutil.copytree(CASES / case, folder.parent / case)
        done = apply(plan(root / inside, StateEvidence(deployed=list(state)), known))
        assert plan(root / inside, StateEvidence(deployed=list(state)), known).files == ()
        return (root / file).read_text(), done

    return run


def test_a_default_that_flips_is_written_out(edit):
    text, done = edit("access-app-cookie-default-flips", "index.ts")
    assert ("httpOnlyCookieAttribute: false," in text, done.exit_code()) == (True, 0)


def test_a_default_that_goes_is_written_out(edit):
    text, _ = edit("access-app-loses-default-type", "index.ts")
    assert ('type: "self_hosted",' in text, text.count("httpOnly")) == (True, 1)


def test_an_account_from_the_provider_is_taken_from_state_or_left(edit):
    known = replace(catalogue(), olds=[Release("cloudflare", "4.16.0")])
    state = [deployed("WorkersKvNamespace", "cache", {"title": "cache"}, {"accountId": "a1"})]
    text, done = edit("account-id-from-provider", "index.ts", known, state)
    assert '{ title: "cache", accountId: "a1" }' in text
    assert [(note.line, "`accountId`" in note.reason) for note in done.left] == [(5, True)]


def test_a_dict_that_moves_inside_a_class_becomes_a_class(edit):
    text, _ = edit("args-class-keeps-dicts", "__main__.py", catalogue(schemas=True))
    header = 'cloudflare.RulesetRuleActionParametersHeadersArgs(operation="set", value="1")'
    assert f'headers={{"X-A": {header}}}' in text


def test_without_the_new_class_those_around_it_become_dicts(edit):
    text, done = edit("args-class-keeps-dicts", "__main__.py")
    assert ("Args" in text, done.left) == (False, ())
    assert '"headers": {"X-A": {"operation": "set", "value": "1"}},' in text


def test_a_library_needs_no_project(edit):
    text, done = edit("library-without-project", "shared_dns.py")
    assert (text.count("cloudflare.DnsRecord"), done.exit_code()) == (2, 0)


def test_a_class_with_no_known_successor_becomes_a_dict_literal(edit):
    text, _ = edit("no-plugin-dict-calls", "__main__.py")
    assert '{"name": "FILES", "bucket_name": "files", "type": "r2_bucket"}' in text


def test_an_input_that_is_gone_is_named(edit):
    _, done = edit("no-plugin-gone-input", "__main__.py", catalogue(schemas=True))
    assert "no input `description`" in reasons(done.left)


def test_an_output_never_moves_into_a_plain_filter(edit):
    text, done = edit("output-in-plain-filter", "__main__.py")
    assert ("filter" in text, "may be an Output" in reasons(done.left)) == (False, True)


def test_a_path_dependency_is_edited_with_the_reads_of_its_resources(edit):
    text, done = edit("shared-package-silent", "lib/shared_dns.py", inside="app")
    assert "cloudflare.DnsRecord(" in text
    assert (done.files, done.left) == (("../lib/shared_dns.py", "__main__.py"), ())


def test_comments_move_with_their_items(edit):
    text, _ = edit("sort-leaves-comments-behind", "__main__.py")
    lines = [line.strip() for line in text.splitlines()[9:13]]
    first, second = (f'{{"id": "{digit * 32}"}},' for digit in "0f")
    assert lines == ["# may delete everything", first, "# may only read", second]


def test_the_advice_for_a_stages_url_says_that_it_has_the_name(edit):
    _, done = edit("stage-url-advice", "__main__.py", releases.catalogue("pulumi-aws-7"))
    assert "already end in its name" in done.left[0].advice
