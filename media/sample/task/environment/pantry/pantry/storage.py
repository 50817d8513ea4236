"""Saves recipes as JSON. Amounts are strings, since JSON has no fractions."""

import json
from fractions import Fraction

from .recipe import Ingredient, Recipe


def encode_ingredient(ingredient):
    amount = str(ingredient.amount)
    return {"name": ingredient.name, "amount": amount, "unit": ingredient.unit}


def decode_ingredient(saved):
    amount = Fraction(saved["amount"])
    return Ingredient(saved["name"], amount, saved["unit"])


def dumps(recipe):
    saved = {
        "title": recipe.title,
        "servings": recipe.servings,
        "ingredients": [encode_ingredient(each) for each in recipe.ingredients],
    }
    return json.dumps(saved, indent=2)


def loads(text):
    saved = json.loads(text)
    ingredients = tuple(map(decode_ingredient, saved["ingredients"]))
    return Recipe(saved["title"], saved["servings"], ingredients)
