"""Adds recipes up into one list of things to buy."""

from collections import Counter

from .recipe import Ingredient
from .units import to_shop_unit


def shopping_list(recipes):
    """One entry for each ingredient, in the shop's units and in order of name."""
    totals = Counter()
    for recipe in recipes:
        for ingredient in recipe.ingredients:
            amount, unit = to_shop_unit(ingredient.amount, ingredient.unit)
            totals[ingredient.name, unit] += amount

    entries = [Ingredient(name, total, unit) for (name, unit), total in totals.items()]
    return sorted(entries, key=lambda entry: entry.name)
