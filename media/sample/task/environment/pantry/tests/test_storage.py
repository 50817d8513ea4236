import json

from pantry import dumps, loads, parse_recipe

CREPES = parse_recipe("Crepes", 4, ["1/2 l milk", "3 eggs"])


def test_saves_amounts_as_strings():
    milk = json.loads(dumps(CREPES))["ingredients"][0]
    assert milk == {"name": "milk", "amount": "1/2", "unit": "l"}


def test_loads_what_it_saved():
    assert loads(dumps(CREPES)) == CREPES
