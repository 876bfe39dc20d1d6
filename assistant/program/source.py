"""Which files are source code, and where state says that a resource is declared."""

import re
from typing import Final
from urllib.parse import unquote

from assistant.model.state import Resource

SOURCE_EXTENSIONS: Final = {
    "python": (".py",),
    "nodejs": (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"),
    "go": (".go",),
    "dotnet": (".cs", ".fs", ".vb"),
    "java": (".java", ".kt"),
}
"""By runtime. A YAML program has no files but Pulumi's own."""

_POSITION = re.compile(r"project:///([^#]+)#(\d+)(?:,\d+)?")
_NOT_THE_USERS = re.compile(r"(?:^|/)(?:node_modules|site-packages|dist-packages)/|@v\d")


def source_of(resource: Resource) -> str | None:
    """`file:line` of the innermost frame that is not in an SDK or a language host."""
    trace = resource.fields.get("stackTrace")
    for frame in (resource.fields, *(trace if isinstance(trace, list) else ())):
        position = frame.get("sourcePosition") if hasattr(frame, "get") else None
        if match := _POSITION.fullmatch(str(position)):
            file = unquote(match[1])
            if not _NOT_THE_USERS.search(file) and not file.startswith("../../../"):
                return f"{file}:{match[2]}"
    return None


def file_and_line(source: str | None) -> tuple[str | None, int | None]:
    """Splits the `file:line` that `source_of` returns."""
    file, _, line = (source or "").rpartition(":")
    return file or None, int(line) if line else None
