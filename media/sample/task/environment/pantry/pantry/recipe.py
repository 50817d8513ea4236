"""Recipes and their ingredients. Amounts are fractions, so scaling is exact."""

from dataclasses import dataclass, replace
from fractions import Fraction


@dataclass(frozen=True)
class Ingredient:
    name: str
    amount: Fraction
    unit: str | None = None

    def scaled(self, factor):
        return replace(self, amount=self.amount * factor)


@dataclass(frozen=True)
class Recipe:
    title: str
    servings: int
    ingredients: tuple[Ingredient, ...]

    def for_servings(self, servings):
        """The same dish for a different number of people."""
        factor = Fraction(servings, self.servings)
        scaled = tuple(each.scaled(factor) for each in self.ingredients)
        return Recipe(self.title, servings, scaled)
