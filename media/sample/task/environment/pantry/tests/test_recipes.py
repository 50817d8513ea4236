from pantry import format_ingredient, parse_recipe, shopping_list

CREPES = parse_recipe("Crepes", 4, ["250 g flour", "1/2 l milk", "3 eggs"])
BREAD = parse_recipe("Bread", 8, ["1 kg flour", "2 tbsp milk"])


def lines(ingredients):
    return [format_ingredient(each) for each in ingredients]


def test_scales_exactly():
    scaled = CREPES.for_servings(6)
    assert lines(scaled.ingredients) == ["375 g flour", "3/4 l milk", "4 1/2 eggs"]


def test_shopping_list_adds_across_units():
    entries = shopping_list([CREPES, BREAD])
    assert lines(entries) == ["3 eggs", "1250 g flour", "530 ml milk"]


def test_shopping_list_of_nothing_is_empty():
    assert shopping_list([]) == []
