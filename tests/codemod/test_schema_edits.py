"""Edits and notes that come from two schemas alone, for the arguments of one site."""

import pytest

from tests.codemod.shop import SHELF, TEXT, TS, edit, known, resource, shelves, stored

TEXTS = {"type": "array", "items": TEXT}


def site(arguments, before=""):
    return f'{TS}{before}new shop.Shelf("s", {{ {arguments} }});'


def said(result):
    return " ".join(f"{note.reason} {note.advice}" for note in result.left)


@pytest.mark.parametrize(
    ("value", "description", "is_edited"),
    [
        ('"a"', "", True),
        ("`${a}/24`", "", True),
        ('"a"', "Comma separated.", True),
        ('"a,b"', "", False),
        ('""', "", False),
        ("`${a},${b}`", "", False),
        ('"a b"', "Separated by spaces.", False),
        ("`${a}`", "Comma separated.", False),
    ],
)
def test_a_text_becomes_a_list_only_if_it_is_one_item(value, description, is_edited):
    schemas = shelves({"range": TEXT | {"description": description}}, {"ranges": TEXTS})
    text, result = edit(schemas, site(f"range: {value}"))
    assert text == site(f"ranges: [{value}]" if is_edited else f"range: {value}")
    assert ("Split the text" in said(result)) != is_edited


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ([stored({"range": "a"})], ""),
        ([], "Write `ranges` with `[load()]`"),
        ([stored({"range": "a"}), stored({})], "Write `ranges` with `[load()]`"),
        ([stored({"range": "a,b"})], "Split the text"),
    ],
)
def test_a_computed_value_becomes_a_list_if_state_shows_one_item(state, words):
    text, result = edit(shelves({"range": TEXT}, {"ranges": TEXTS}), site("range: load()"), state)
    assert text == site("range: load()" if words else "ranges: [load()]")
    assert words in said(result)


@pytest.mark.parametrize(
    ("read", "after"),
    [("[0].width", ".width"), ("[0].depth", None), ("[1].width", None), (".length", None)],
)
def test_a_read_of_a_list_that_became_one_object(read, after):
    def schema(shape, **members):
        types = {"shop:index:Size": {"type": "object", "properties": {"width": TEXT, **members}}}
        return {"resources": {SHELF: resource({"size": shape})}, "types": types}

    size = {"$ref": "#/types/shop:index:Size"}
    schemas = known(schema({"type": "array", "items": size}, depth=TEXT), schema(size))
    start = f'{TS}new shop.Shelf("s", {{}}).size'
    text, result = edit(schemas, start + read)
    assert (text, len(result.left)) == (start + (after or read), after is None)


def test_a_value_that_fits_neither_release_stays():
    text, result = edit(shelves({"tags": TEXTS}, {"tags": TEXTS}), site('tags: "a"'))
    assert (text, result.left) == (site('tags: "a"'), [])


@pytest.mark.parametrize(
    ("value", "advice"), [("oak", "Write `Oak`."), ("elm", "one of `Oak`, `ash`"), ("ash", "")]
)
def test_a_value_that_an_enum_lost_is_named(value, advice):
    def schema(*values):
        wood = {"type": "string", "enum": [{"value": one} for one in values]}
        shelf = resource({"wood": {"$ref": "#/types/shop:index:Wood"}})
        return {"resources": {SHELF: shelf}, "types": {"shop:index:Wood": wood}}

    schemas = known(schema("oak", "elm", "ash"), schema("Oak", "ash"))
    result = edit(schemas, site(f'wood: "{value}"'))[1]
    assert (advice in said(result), len(result.left)) == (True, bool(advice))


CHANGED = shelves(
    {"label": TEXT, "size": TEXT, "wood": TEXT | {"default": "oak"}, "same": TEXT},
    {"size": TEXTS, "wood": TEXT, "same": TEXT, "topTagLabel": TEXT, "finish": TEXT},
)


def test_a_computed_value_is_left_with_each_key_that_it_may_set():
    (note,) = edit(CHANGED, site("...load()"))[1].left
    assert note.advice == (
        "Check the value on line 2: it must not set `label`; it must use the new type of `size`; "
        "it should set `wood`, whose default changed."
    )


def test_keys_that_the_site_already_settles_are_not_listed():
    (note,) = edit(CHANGED, site('wood: "oak", ...load(), size: ["a"]'))[1].left
    assert note.advice == "Check the value on line 2: it must not set `label`."
    assert "`size`" in said(edit(CHANGED, site('size: ["a"], ...load()'))[1])


def test_an_object_after_a_computed_spread_gets_its_default():
    def schema(width):
        size = {"type": "object", "properties": {"width": width, "depth": TEXT}}
        shelf = resource({"size": {"$ref": "#/types/shop:index:Size"}})
        return {"resources": {SHELF: shelf}, "types": {"shop:index:Size": size}}

    schemas = known(schema(TEXT | {"default": "1m"}), schema(TEXT))
    assert 'width: "1m"' in edit(schemas, site("...load(), size: { depth }"))[0]
    assert "should set `size.width`" in said(edit(schemas, site("size: { depth }, ...load()"))[1])


def test_state_rules_out_what_a_computed_value_may_set():
    schemas = shelves({"label": TEXT, "same": TEXT}, {"same": TEXT})
    assert edit(schemas, site("...load()"), [stored({"same": "a"})])[1].left == []
    assert "`label`" in said(edit(schemas, site("...load()"), [stored({"label": "a"})])[1])


def test_an_input_that_is_gone_is_left_with_the_new_ones():
    assert "Remove `label`, and see whether a new input replaces it: `topTagLabel`." in said(
        edit(CHANGED, site("label, wood"))[1]
    )


MOVED = known(
    {"resources": {SHELF: resource({"label": TEXT})}},
    {"resources": {"shop:wall:Rack": resource({}, aliases=[{"type": SHELF}])}},
)


def test_a_site_that_is_left_gives_the_new_name_of_its_type():
    assert "Its new name is `wall.Rack`." in said(edit(MOVED, site("label"))[1])


def test_an_object_that_is_spread_into_itself_is_computed():
    text = site("...own", before='let own = { same: "a" };\nown = { ...own, wood: "b" };\n')
    assert "is computed" in said(edit(CHANGED, text)[1])


def test_a_key_of_the_programs_own_may_come_with_an_object_from_elsewhere():
    text = f'{TS}const own = {{ mine: 1 }};\nnew shop.Shelf("s", own);'
    assert edit(MOVED, text)[0] == text.replace("Shelf", "wall.Rack")
    assert "`label`" in said(edit(MOVED, text.replace("mine", "label"))[1])
    assert "`mine`" in said(edit(MOVED, site("mine: 1"))[1])


def test_a_key_of_neither_release_is_no_concern_of_a_type_that_stays():
    assert edit(CHANGED, site("mine, wood"))[1].left == []
