"""Reads a Python SDK's wheel as a package schema, for a provider whose plugin is not at hand."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final
from zipfile import ZipFile

Spec = dict[str, Any]

_DOCSTRING: Final = re.compile(r'""".*?"""', re.DOTALL)
_RESOURCE: Final = re.compile(r"super\((\w+), __self__\).__init__\(\s*'([^']+)'")
_FUNCTION: Final = re.compile(r"runtime.invoke\('([^']+)', __args__, opts=opts(?:, typ=(\w+))?")
_SCALARS: Final = {"str": "string", "bool": "boolean", "int": "integer", "float": "number"}


def schema_of(wheel: Path) -> Spec:
    schema: Spec = {"resources": {}, "functions": {}, "types": {}}
    with ZipFile(wheel) as archive:
        for name in archive.namelist():
            package, *folders, file = name.split("/")
            if file.endswith(".py") and folders != ["config"]:
                # Descriptions are most of the text, and hold examples that look like code.
                text = _DOCSTRING.sub("''", archive.read(name).decode())
                prefix = f"{package.removeprefix('pulumi_')}:{'/'.join(folders) or 'index'}:"
                _read(text, file, prefix, schema)
    return schema


def _read(text: str, file: str, prefix: str, schema: Spec) -> None:
    body = ast.parse(text).body
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    if file in ("_inputs.py", "outputs.py"):
        for name, node in classes.items():
            token, made = prefix + name.removesuffix("Args"), _object(node, prefix)
            if file == "_inputs.py" or token not in schema["types"]:
                schema["types"][token] = made
    elif found := _RESOURCE.search(text):
        name, token = found.groups()
        inputs = _object(classes.get(f"{name}InitArgs") or classes[f"{name}Args"], prefix)
        resource = {
            "inputProperties": inputs["properties"],
            "requiredInputs": inputs["required"],
            "properties": _object(classes[name], prefix)["properties"],
            "aliases": [{"type": old} for old in re.findall(r'Alias\(type_="([^"]+)"', text)],
        }
        if ":" in token:
            schema["resources"][token] = resource
        else:
            schema["provider"] = resource
    elif found := _FUNCTION.search(text):
        function = next(node for node in body if isinstance(node, ast.FunctionDef))
        keys = {own: key for key, own in re.findall(r"__args__\['(\w+)'\] = (\w+)", text)}
        given = (one for one in function.args.args if one.arg in keys)
        schema["functions"][found[1]] = {
            "inputs": {"properties": {keys[a.arg]: _type(a.annotation, prefix) for a in given}},
            "outputs": _object(classes[found[2]], prefix) if found[2] else {},
        }


def _object(node: ast.ClassDef, prefix: str) -> Spec:
    getters = dict(_getters(node))
    methods = (one for one in node.body if isinstance(one, ast.FunctionDef))
    given = next((one.args for one in methods if one.name == "__init__"), None)
    pairs = zip(given.kwonlyargs, given.kw_defaults, strict=True) if given else ()
    needed = {argument.arg for argument, default in pairs if default is None}
    return {
        "type": "object",
        "properties": {key: _type(getter.returns, prefix) for key, getter in getters.items()},
        "required": [key for key, getter in getters.items() if getter.name in needed],
    }


def _getters(node: ast.ClassDef) -> Iterator[tuple[str, ast.FunctionDef]]:
    for method in (one for one in node.body if isinstance(one, ast.FunctionDef)):
        for text in map(ast.unparse, method.decorator_list):
            if found := re.fullmatch(r"pulumi\.getter(?:\(name='(.+)'\))?", text):
                yield found[1] or method.name, method


def _type(node: ast.expr | None, prefix: str) -> Spec:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        name = node.value.rpartition(".")[2].removesuffix("Dict").removesuffix("Args")
        return {"$ref": f"#/types/{prefix}{name}"}
    if isinstance(node, ast.Subscript):
        outer = ast.unparse(node.value)
        inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if outer == "Sequence":
            return {"type": "array", "items": _type(inner[0], prefix)}
        if outer == "Mapping":
            return {"type": "object", "additionalProperties": _type(inner[1], prefix)}
        first, *others = (_type(one, prefix) for one in inner)
        return first if all(other == first for other in others) else {}
    scalar = _SCALARS.get(ast.unparse(node).rpartition(".")[2]) if node else None
    return {"type": scalar} if scalar else {}
