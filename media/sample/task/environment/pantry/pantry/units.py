"""The units that Pantry knows, and how they convert."""

# Each unit, as a multiple of the one that shops sell by.
UNITS = {
    "g": (1, "g"),
    "kg": (1000, "g"),
    "ml": (1, "ml"),
    "tsp": (5, "ml"),
    "tbsp": (15, "ml"),
    "cup": (240, "ml"),
    "l": (1000, "ml"),
    "clove": (1, "clove"),
}


def find_unit(word):
    """The unit that a word names, singular or plural, or None."""
    singular = word.removesuffix("s")
    return singular if singular in UNITS else None


def to_shop_unit(amount, unit):
    """Converts to the unit that shops sell by. Counted things stay as they are."""
    factor, shop_unit = UNITS.get(unit, (1, unit))
    return amount * factor, shop_unit
