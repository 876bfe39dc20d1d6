"""Reads a package schema from the source of a generated Python SDK, without running it.

An SDK can hold a gigabyte of text. So one quick pass makes an index, which the caller can keep,
and a class is parsed only when something asks for it.
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Final, TypeAlias, TypedDict

from assistant.model.python_parser import parse_module
from assistant.model.schema import PackageSchema
from assistant.schemas.tokens import letters

Spec: TypeAlias = dict[str, Any]
Reader: TypeAlias = Callable[[str], bytes]
"""Gives a file's content, by its path below the SDK's root."""

_CLASS: Final = re.compile(rb"\nclass (\w+)")
_RESOURCE: Final = re.compile(rb"""super\((\w+), _*self_*\).__init__\(\s*['"]([\w.:/-]+)['"]""")
_FUNCTION: Final = re.compile(rb"runtime.invoke\('([^']+)', __args__, opts=opts(?:, typ=(\w+))?")
_ALIAS: Final = re.compile(rb'Alias\(type_="([^"]+)"')
_TOP_LEVEL: Final = re.compile(rb"\n(?=class \w+[(:]|def \w+\(|@\w|if not MYPY:|elif False:)")
_DEPRECATION: Final = re.compile(
    rb'\nwarnings.warn\("""(.*?)"""'
    rb"|\n {8}[!~-]?> [^\n]{0,30}?\b(Th(?:e `[^`\n]+`|is) resource (?:is|has been) "
    rb"(?:deprecated|superseded)[^\n]*)",
    re.DOTALL,
)
"""The SDK's own warning, or a note in the resource's description."""
_SCALARS: Final = {"str": "string", "bool": "boolean", "int": "integer", "float": "number"}
_TYPE_FILES: Final = {"_inputs.py": "", "_enums.py": "", "outputs.py": "/outputs"}
"""Each with what it adds to a token's module. An input and an output type can share a name."""


class Index(TypedDict):
    """The file that defines each token."""

    resources: dict[str, str]
    functions: dict[str, str]
    types: dict[str, list[str]]
    """By file, the names of its classes."""
    aliases: dict[str, list[str]]
    provider: str | None


def index_of(files: Iterable[str], read: Reader) -> Index:
    index = Index(resources={}, functions={}, types={}, aliases={}, provider=None)
    for file in sorted(files):
        if not file.endswith(".py") or file.startswith("config/"):
            continue
        data = read(file)
        if file.rpartition("/")[2] in _TYPE_FILES:
            names = (name.decode() for name in _CLASS.findall(data))
            index["types"][file] = [name for name in names if not name.endswith("ArgsDict")]
        elif found := _RESOURCE.search(data):
            if ":" not in (token := found[2].decode()):
                index["provider"] = file
                continue
            index["resources"][token] = file
            index["aliases"][token] = [alias.decode() for alias in _ALIAS.findall(data)]
        elif found := _FUNCTION.search(data):
            index["functions"][found[1].decode()] = file
    return index


def schema_of(package: str, index: Index, read: Reader) -> PackageSchema:
    sdk = _Sdk(package, read)
    types = {
        prefix + name.removesuffix("Args"): (file, name)
        for file, names in index["types"].items()
        for prefix in [sdk.prefix(file, _TYPE_FILES[file.rpartition("/")[2]])]
        for name in names
    }
    resources, functions, provider = index["resources"], index["functions"], index["provider"]
    document = {
        "resources": _OnDemand(resources, lambda token: sdk.resource(resources[token])),
        "functions": _OnDemand(functions, lambda token: sdk.function(functions[token])),
        "types": _OnDemand(types, lambda token: sdk.type(*types[token])),
        "provider": sdk.resource(provider) if provider else {},
    }
    return PackageSchema(document, index["aliases"])


def without_overlays(schema: PackageSchema) -> PackageSchema:
    """Drop the hand-written classes from a plugin's schema, to compare it with an SDK's.

    A Python SDK may lack them or hide their tokens, and they would seem to be gone.
    """
    document = dict(schema.document)
    for part in ("resources", "functions", "types"):
        document[part] = {
            t: spec for t, spec in document[part].items() if not spec.get("isOverlay")
        }
    return PackageSchema(document)


class _OnDemand(Mapping[str, Spec]):
    def __init__(self, tokens: Mapping[str, object], build: Callable[[str], Spec]) -> None:
        self._tokens, self._build = tokens, lru_cache(maxsize=None)(build)

    def __getitem__(self, token: str) -> Spec:
        if token not in self._tokens:
            raise KeyError(token)
        return self._build(token)

    def __contains__(self, token: object) -> bool:
        return token in self._tokens

    def __iter__(self) -> Iterator[str]:
        return iter(self._tokens)

    def __len__(self) -> int:
        return len(self._tokens)


class _Sdk:
    def __init__(self, package: str, read: Reader) -> None:
        self._package, self._read = package, read
        self._definitions = lru_cache(maxsize=32)(self._split)

    def prefix(self, file: str, suffix: str = "") -> str:
        modules = "/".join(part.removesuffix("_") for part in file.split("/")[:-1])
        return f"{self._package}:{modules or 'index'}{suffix}:"

    def resource(self, file: str) -> Spec:
        data = self._read(file)
        found = _RESOURCE.search(data)
        name = found[1].decode() if found else ""
        is_taken = f"{name}InitArgs" in self._definitions(file)
        inputs = self._object(file, f"{name}InitArgs" if is_taken else f"{name}Args")
        if f"{name}Args" not in self._definitions(file) and not is_taken:
            inputs = self._parameters(file, name)
        note = _DEPRECATION.search(data)
        return {
            "inputProperties": inputs["properties"],
            "requiredInputs": inputs["required"],
            "properties": self._object(file, name)["properties"],
            "aliases": [{"type": alias.decode()} for alias in _ALIAS.findall(data)],
            **({"deprecationMessage": (note[1] or note[2]).decode()} if note else {}),
        }

    def _parameters(self, file: str, name: str) -> Spec:
        """A resource's inputs from its constructor. SDKs before 2021 have no `Args` class."""
        methods = getattr(self._parsed(file, name), "body", ())
        constructors = [one for one in methods if getattr(one, "name", "") == "__init__"]
        given = constructors[-1].args.args if constructors else []
        keys = {letters(key): key for key in self._object(file, name)["properties"]}
        properties = {
            keys[letters(one.arg)]: self._type(one.annotation, file)
            for one in given
            if letters(one.arg) in keys
        }
        required = re.findall(r"Missing required property '(\w+)'", self._read(file).decode())
        return {"properties": properties, "required": [keys.get(letters(n), n) for n in required]}

    def function(self, file: str) -> Spec:
        data = self._read(file)
        found = _FUNCTION.search(data)
        keys = {own: key for key, own in re.findall(r"__args__\['(\w+)'\] = (\w+)", data.decode())}
        name = next(name for name in self._definitions(file) if name[0].islower())
        node = self._parsed(file, name)
        given = node.args.args if isinstance(node, ast.FunctionDef) else []
        inputs = {keys[a.arg]: self._type(a.annotation, file) for a in given if a.arg in keys}
        outputs = self._object(file, found[2].decode()) if found and found[2] else {}
        # An argument has no deprecation note of its own, but the result repeats most of them.
        for key, spec in outputs.get("properties", {}).items():
            if key in inputs and (note := spec.get("deprecationMessage")):
                inputs[key]["deprecationMessage"] = note
        return {"inputs": {"properties": inputs}, "outputs": outputs}

    def type(self, file: str, name: str) -> Spec:
        node = self._parsed(file, name)
        if not (file.endswith("_enums.py") and isinstance(node, ast.ClassDef)):
            return self._object(file, name)
        members = [
            {"name": ast.unparse(one.targets[0]), "value": ast.literal_eval(one.value)}
            for one in node.body
            if isinstance(one, ast.Assign)
        ]
        is_text = all(isinstance(member["value"], str) for member in members)
        return {"type": "string" if is_text else "number", "enum": members}

    def _split(self, file: str) -> dict[str, bytes]:
        """The source of each class and function. A description's lines are always indented."""
        heads = (
            (re.match(rb"(?:class|def) (\w+)", part), part)
            for part in _TOP_LEVEL.split(self._read(file))
        )
        return {head[1].decode(): part for head, part in heads if head}

    def _parsed(self, file: str, name: str) -> ast.stmt | None:
        source = self._definitions(file).get(name)
        return parse_module(source.decode()).body[0] if source else None

    def _object(self, file: str, name: str) -> Spec:
        node = self._parsed(file, name)
        methods = [one for one in getattr(node, "body", ()) if isinstance(one, ast.FunctionDef)]
        constructor = next((one for one in methods if one.name == "__init__"), None)
        required, defaults = _required(constructor), _defaults(constructor)
        made: Spec = {"type": "object", "properties": {}, "required": []}
        for method in methods:
            marks = {_last_name(getattr(one, "func", one)): one for one in method.decorator_list}
            if "getter" not in marks:
                continue
            named = getattr(marks["getter"], "keywords", ())
            key = ast.literal_eval(named[0].value) if named else method.name
            spec = made["properties"][key] = self._type(method.returns, file)
            if description := ast.get_docstring(method):
                spec["description"] = description
            if isinstance(note := marks.get("deprecated"), ast.Call):
                spec["deprecationMessage"] = ast.literal_eval(note.args[0])
            elif note_text := _warning_in(method):
                spec["deprecationMessage"] = note_text
            spec.update(defaults.get(method.name, {}))
            made["required"] += [key] * (method.name in required and method.name not in defaults)
        return made

    def _type(self, node: ast.expr | None, file: str) -> Spec:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            *modules, name = node.value.split(".")
            suffix = "/outputs" if modules[-1:] in (["outputs"], ["_root_outputs"]) else ""
            if modules and modules[0].startswith("_"):  # Another module, as in `_meta.v1.Name`.
                folders = [m for m in modules if m != "outputs" and not m.startswith("_root_")]
                file = "/".join([*folders, ""]).removeprefix("_")
            elif modules not in ([], ["outputs"]):
                return {}  # A type of another package.
            prefix = self.prefix(file, suffix)
            return {"$ref": f"#/types/{prefix}{re.sub('Args(Dict)?$', '', name)}"}
        if isinstance(node, ast.Subscript):
            outer = _last_name(node.value)
            inner = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            if outer == "Sequence":
                return {"type": "array", "items": self._type(inner[0], file)}
            if outer == "Mapping":
                return {"type": "object", "additionalProperties": self._type(inner[1], file)}
            first, *others = (self._type(one, file) for one in inner)
            return first if all(other == first for other in others) else {"oneOf": [first, *others]}
        scalar = _SCALARS.get(_last_name(node))
        return {"type": scalar} if scalar else {}


def _last_name(node: ast.expr | None) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _in_body(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """Leaves out the annotations, which are most of a generated function."""
    return (node for statement in function.body for node in ast.walk(statement))


def _required(constructor: ast.FunctionDef | None) -> set[str]:
    if constructor is None:
        return set()
    pairs = zip(constructor.args.kwonlyargs, constructor.args.kw_defaults, strict=True)
    return {argument.arg for argument, default in pairs if default is None}


def _defaults(constructor: ast.FunctionDef | None) -> dict[str, Spec]:
    """From `if a is None: a = 1`, and from `pulumi.set(__self__, "a", 1)` for a constant."""
    found: dict[str, Spec] = {}
    for node in _in_body(constructor) if constructor else ():
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            # `get_env("A") or 1` has its default last.
            value = node.value.values[-1] if isinstance(node.value, ast.BoolOp) else node.value
            if isinstance(value, ast.Constant | ast.UnaryOp):
                found[node.targets[0].id] = {"default": ast.literal_eval(value)}
        elif isinstance(node, ast.Call) and _last_name(node.func) == "set" and len(node.args) == 3:
            if isinstance(node.args[2], ast.Constant):
                found[ast.literal_eval(node.args[1])] = {"const": node.args[2].value}
    return found


def _warning_in(getter: ast.FunctionDef) -> str | None:
    """Older SDKs mark a deprecated property by a call in its getter."""
    calls = (node for node in _in_body(getter) if isinstance(node, ast.Call))
    first = next((call.args[0] for call in calls if _last_name(call.func) == "warn"), None)
    return str(first.value) if isinstance(first, ast.Constant) else None
