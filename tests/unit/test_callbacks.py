"""Which programs may register a resource that a bad preview does not show."""

import pytest

from assistant.program.callbacks import may_wait_for_outputs
from assistant.program.project import Project


def waits(folder, runtime, files, components=()):
    for name, text in {"Pulumi.yaml": f"name: p\nruntime: {runtime}\n", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return may_wait_for_outputs(Project.find(folder), components)


@pytest.mark.parametrize(
    ("runtime", "files", "expected"),
    [
        ("python", {"__main__.py": "Record('a')"}, False),
        ("python", {"lib/a.py": "a.id.apply(make)"}, True),
        ("python", {"a.py": "await a.id.future()"}, True),
        ("python", {"env/pyvenv.cfg": "", "env/a.py": "apply", "env/b/c.py": "apply"}, False),
        ("nodejs", {"index.ts": "a.id.apply(make)".encode("utf-16")}, True),
        ("nodejs", {"index.ts": "", "node_modules/a/index.js": "apply"}, False),
        ("yaml", {"notes.py": "apply"}, False),
        ("go", {}, True),
    ],
)
def test_only_the_programs_own_files_count(tmp_path, runtime, files, expected):
    assert waits(tmp_path, runtime, files) is expected


def test_a_linked_folder_may_hold_anything(tmp_path):
    (tmp_path / "shared").symlink_to(tmp_path.parent)
    assert waits(tmp_path, "python", {})


def test_a_component_from_a_library_may_hold_anything(tmp_path):
    files = {"site.py": "super().__init__('acme:web:Site', name)"}
    assert not waits(tmp_path, "python", files, ["acme:web:Site"])
    assert waits(tmp_path, "python", files, ["acme:web:Site", "awsx:ec2:Vpc"])
