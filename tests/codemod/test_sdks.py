"""Schemas are read from Python SDKs, and the old release from the project's own files."""

import json
import tarfile
import zipfile

import pytest

from assistant.codemod.pins import version_in_use
from assistant.codemod.releases import schemas_of
from assistant.codemod.workspace import Workspace
from assistant.model.release import Release
from assistant.model.schema import PackageSchema
from assistant.schemas.properties import differences
from assistant.schemas.python_sdk import index_of, schema_of, without_overlays
from assistant.upgrade import sdks
from tests.codemod.folders import put
from tests.support.cloudflare import OLD, corpus_schema
from tests.support.places import SDK_CACHE

SHELF = '''raise SystemExit("An SDK is never run.")

@pulumi.input_type
class ShelfArgs:
    def __init__(__self__, *, title: pulumi.Input[str], wood_kind: Optional['Wood'] = None):
        if wood_kind is None:
            wood_kind = 'Oak'

    @property
    @pulumi.getter
    def title(self) -> pulumi.Input[_builtins.str]: ...

    @property
    @pulumi.getter(name="woodKind")
    @_utilities.deprecated("""Use `wood`.""")
    def wood_kind(self) -> Optional[pulumi.Input['Wood']]:
        """
        The wood.
        """

class Shelf(pulumi.CustomResource):
    def _internal_init(__self__):
        alias_opts = pulumi.ResourceOptions(aliases=[pulumi.Alias(type_="shop:old:Shelf")])
        super(Shelf, __self__).__init__(
            'shop:home:Shelf', resource_name)
'''
FUNCTION = """
def get_shelf(shelf_id: Optional[str] = None, opts=None):
    __args__['shelfId'] = shelf_id
    __ret__ = pulumi.runtime.invoke('shop:home:getShelf', __args__, opts=opts).value
"""
FILES = {
    "pulumi_shop/__init__.py": "",
    "pulumi_shop/home/shelf.py": SHELF,
    "pulumi_shop/home/get_shelf.py": FUNCTION,
    "pulumi_shop/home/_enums.py": "\nclass Wood(str, Enum):\n    OAK = 'Oak'\n",
}
SHOP = Release("shop", "1.2.0")


@pytest.fixture
def index(folder, monkeypatch):
    """A folder that is all the index that pip has."""
    wheels = folder.parent / "wheels"
    wheels.mkdir()
    for name, value in {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("ASSISTANT_CACHE_DIR", str(folder.parent / "cache"))
    about = {
        "METADATA": "Metadata-Version: 2.1\nName: pulumi_shop\nVersion: 1.2.0\n",
        "WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(wheels / "pulumi_shop-1.2.0-py3-none-any.whl", "w") as wheel:
        for name, text in FILES.items():
            wheel.writestr(name, text)
        for name, text in about.items():
            wheel.writestr(f"pulumi_shop-1.2.0.dist-info/{name}", text)
    return wheels


def test_a_range_is_resolved_by_pip_and_its_wheel_is_read_and_kept(folder, index):
    put(folder, {"package.json": json.dumps({"dependencies": {"@pulumi/shop": "1.x"}})})
    assert version_in_use("shop", folder) == "1.2.0"
    next(index.iterdir()).unlink()
    for _ in range(2):
        schema = sdks.sdk_schema(SHOP, folder)
        inputs = schema.resource("shop:home:Shelf").inputs
        wood = inputs.child("woodKind")
        assert (inputs.required, wood.kind, wood.default) == (("title",), "string", "Oak")
        assert (wood.spec["deprecationMessage"], wood.spec["description"]) == (
            "Use `wood`.",
            "The wood.",
        )
        assert schema.successors("shop:old:Shelf") == ("shop:home:Shelf",)
        assert list(schema.function("shop:home:getShelf").inputs.properties) == ["shelfId"]


def test_a_source_package_is_read_and_not_built(folder, index, tmp_path_factory, monkeypatch):
    source = tmp_path_factory.mktemp("source")
    put(source, FILES | {"setup.py": f"open({str(folder / 'ran')!r}, 'w')"})
    with tarfile.open(index / "pulumi_shop-0.9.0.tar.gz", "w:gz") as archive:
        archive.add(source, "pulumi_shop-0.9.0")
    # Only the project says where its packages are.
    monkeypatch.delenv("PIP_FIND_LINKS")
    put(folder, {"requirements.txt": "--find-links ../wheels\npulumi-shop<1"})
    assert version_in_use("shop", folder) == "0.9.0"
    assert sdks.sdk_schema(Release("shop", "0.9.0"), folder).tokens == ["shop:home:Shelf"]
    assert not (folder / "ran").exists()


def test_an_old_sdk_without_args_classes_and_a_type_of_another_module():
    files = {
        "home/lamp.py": """
class Lamp(pulumi.CustomResource):
    def __init__(__self__, resource_name, opts, shade_size: Optional['_meta.v1.SizeArgs'] = None):
        '''
        > **Note:** This resource is deprecated. Use `Torch`.
        '''
        raise TypeError("Missing required property 'shade_size'")
        super(Lamp, __self__).__init__('shop:home:Lamp', resource_name)

    @pulumi.getter(name="shadeSize")
    def shade_size(self): ...
""",
        "meta/v1/_inputs.py": "\nclass SizeArgs:\n    @pulumi.getter\n    def width(self): ...\n",
    }

    def read(name):
        return files[name].encode()

    lamp = schema_of("shop", index_of(files, read), read).resource("shop:home:Lamp")
    assert lamp.inputs.required == ("shadeSize",)
    assert list(lamp.inputs.child("shadeSize").properties) == ["width"]
    assert lamp.deprecation == "This resource is deprecated. Use `Torch`."


def test_a_plugins_hand_written_classes_are_not_compared_with_an_sdk():
    resources = {"shop:home:Shelf": {}, "shop:home:Kit": {"isOverlay": True}}
    assert without_overlays(PackageSchema({"resources": resources})).tokens == ["shop:home:Shelf"]


def test_the_installed_sdk_gives_the_release_and_its_schema(folder, index, monkeypatch):
    site = folder / "venv" / "lib" / "python3.11" / "site-packages"
    put(site, FILES | {"pulumi_shop-1.2.0.dist-info/METADATA": "", "../../../pyvenv.cfg": ""})
    put(folder, {"requirements.txt": "pulumi-shop>=1"})
    assert version_in_use("shop", folder) == "1.2.0"
    assert sdks.sdk_schema(SHOP, folder).tokens == ["shop:home:Shelf"]
    monkeypatch.delattr(sdks, "index_of")  # The second run does not read every file again.
    assert sdks.sdk_schema(SHOP, folder).tokens == ["shop:home:Shelf"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("requirements.txt", "pulumi\r\nPulumi_Shop==1.2.0  # Ours.\r\n"),
        ("pyproject.toml", '[project]\ndependencies = ["pulumi-shop==1.2.0"]'),
        ("uv.lock", '[[package]]\nname = "pulumi-shop"\nversion = "1.2.0"'),
        ("package-lock.json", '{"packages": {"node_modules/@pulumi/shop": {"version": "1.2.0"}}}'),
        ("pnpm-lock.yaml", "packages:\n  '@pulumi/shop@1.2.0':\n  '@pulumi/shops@2.0.0':"),
        ("pnpm-lock.yaml", "packages:\n  /@pulumi/shop@1.2.0(typescript@5.0.0):"),
        ("yarn.lock", '"@pulumi/shop@^1.0.0", "@pulumi/shop@^1":\r\n  version "1.2.0"'),
        ("yarn.lock", '"@pulumi/shop@npm:^1.0.0":\n  version: 1.2.0'),
        ("bun.lock", '"@pulumi/shop": ["@pulumi/shop@1.2.0", "", {}],'),
        ("a.csproj", '<PackageReference Include="Pulumi.Shop" Version="1.2.0" />'),
        ("go.mod", "require github.com/pulumi/pulumi-shop/sdk v1.2.0"),
    ],
)
def test_the_release_that_a_project_pins(folder, file, text):
    put(folder, {file: text})
    assert (version_in_use("shop", folder), version_in_use("shoe", folder)) == (
        "1.2.0",
        None,
    )


def test_a_release_with_no_schema_is_left(folder, monkeypatch):
    monkeypatch.setattr(sdks, "_download", lambda *given: None)
    _, (note,) = schemas_of([SHOP], Workspace(folder), None)
    assert "No schema was found for shop 1.2.0" in note.reason


@pytest.mark.slow
def test_a_real_sdk_has_the_shapes_of_its_published_schema(folder, monkeypatch):
    published = corpus_schema(OLD)
    monkeypatch.setenv("ASSISTANT_CACHE_DIR", str(SDK_CACHE))
    read = sdks.sdk_schema(OLD, folder)
    assert sorted(read.tokens) == sorted(published.tokens)
    for token in published.tokens:
        pair = published.resource(token), read.resource(token)
        for one, other in (pair, pair[::-1]):
            assert list(differences(one.inputs, other.inputs)) == [], token
