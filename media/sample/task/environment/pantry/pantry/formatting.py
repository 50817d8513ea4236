"""Prints ingredients as a cookbook would."""


def format_amount(amount):
    """Prints 3/2 as "1 1/2"."""
    whole, part = divmod(amount, 1)
    if whole and part:
        return f"{whole} {part}"
    return str(amount)


def format_ingredient(ingredient):
    words = [format_amount(ingredient.amount), ingredient.unit, ingredient.name]
    return " ".join(word for word in words if word)
