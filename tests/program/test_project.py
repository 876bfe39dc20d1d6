"""Project files as people write them."""

import json

import pytest

from assistant.model.errors import StackNotFoundError
from assistant.program.project import Project


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Pulumi.json", json.dumps({"name": "shop", "runtime": "go"}, indent="\t")),
        ("Pulumi.yaml", "name:\tshop\nruntime: go\t# A comment.\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tabs_between_tokens_are_read_as_pulumi_reads_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_text(text, encoding)
    project = Project.find(tmp_path)
    assert (project.name, project.runtime) == ("shop", "go")


def test_endless_nesting_is_an_error_that_names_the_line(tmp_path):
    (tmp_path / "Pulumi.yaml").write_text("name: shop\nruntime: " + "[" * 100_000)
    with pytest.raises(StackNotFoundError, match="line 2 cannot be read as YAML"):
        Project.find(tmp_path)
