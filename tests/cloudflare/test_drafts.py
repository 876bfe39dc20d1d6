"""What the drafts find of Cloudflare 6's renames, with the recipes switched off."""

from tests.support.cloudflare import NEW, OLD, corpus_schema, recipes, successor
from tests.support.drafting import guesses, plain_renames


def renames(old_schema, new_schema):
    for token in old_schema.tokens:
        old, new = old_schema.resource(token), new_schema.resource(successor(token))
        own = [recipe for recipe in recipes() if recipe.covers(token, OLD, NEW)]
        if new and (plain := plain_renames(own, old, new)):
            yield token, old, new, plain


def test_the_guesses_find_most_renames_and_contradict_none():
    found = [
        (guesses(token, old, new).get(path), places)
        for token, old, new, plain in renames(corpus_schema(OLD), corpus_schema(NEW))
        for path, places in plain.items()
    ]
    assert [guess for guess, places in found if guess and guess not in places] == []
    assert (sum(guess is not None for guess, _ in found), len(found)) == (51, 67)
