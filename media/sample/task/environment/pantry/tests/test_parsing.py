from fractions import Fraction

import pytest

from pantry import Ingredient, parse_ingredient


def test_reads_amount_unit_and_name():
    assert parse_ingredient("250 g flour") == Ingredient("flour", 250, "g")


def test_reads_a_mixed_number():
    assert parse_ingredient("1 1/2 cups milk").amount == Fraction(3, 2)


def test_counted_things_have_no_unit():
    assert parse_ingredient("2 ripe pears") == Ingredient("ripe pears", 2)


def test_rejects_a_line_without_an_amount():
    with pytest.raises(ValueError, match="expected an amount"):
        parse_ingredient("salt")
