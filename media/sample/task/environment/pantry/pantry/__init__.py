"""Reads recipes, scales them, and adds them up into a shopping list."""

from .formatting import format_ingredient
from .parsing import parse_ingredient, parse_recipe
from .recipe import Ingredient, Recipe
from .shopping import shopping_list
from .storage import dumps, loads

__all__ = [
    "Ingredient",
    "Recipe",
    "dumps",
    "format_ingredient",
    "loads",
    "parse_ingredient",
    "parse_recipe",
    "shopping_list",
]
