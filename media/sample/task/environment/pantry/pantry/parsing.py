"""Reads lines such as "1 1/2 cups milk"."""

import re
from fractions import Fraction

from .recipe import Ingredient, Recipe
from .units import find_unit

NUMBER = r"\d+ \d+/\d+|\d+/\d+|\d+(?:\.\d+)?"


def parse_number(text):
    """Reads "2", "0.5", "3/4" or "1 1/2"."""
    return sum(Fraction(part) for part in text.split())


def parse_ingredient(line):
    match = re.fullmatch(rf"({NUMBER}) (.+)", line.strip())
    if not match:
        raise ValueError(f"expected an amount and a name: {line!r}")
    amount, rest = parse_number(match[1]), match[2]

    word, _, name = rest.partition(" ")
    unit = find_unit(word) if name else None
    return Ingredient(name if unit else rest, amount, unit)


def parse_recipe(title, servings, lines):
    return Recipe(title, servings, tuple(parse_ingredient(line) for line in lines))
