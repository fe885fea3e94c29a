import pytest

HOUSE = """
[profiles]
digger = { strength = 1, agility = 3, presence = 2, toughness = 1, health = 30, ammo = 9, ammo_die = "d8" }
ghoul = { presence = -1, toughness = 2, health = 30, traits = ["NPC"] }

[weapons]
pepperbox = { damage = "d6" }
musket = { damage = "d10", traits = ["two handed"] }
glass = { damage = "d8", traits = ["Scoped"] }
awl = { damage = "d8", traits = ["impact 2"] }
mortar = { damage = "d12", traits = ["Heavy", "Blast (3)"] }
scatter = { damage = "d6", traits = ["Blast (2)"] }
howler = { damage = "d6", traits = ["Shock"] }
pitch = { type = "thrown", damage = "d4", traits = ["Burn (3)"] }
ember = { type = "thrown", damage = "d4", traits = ["Burn (1)"] }
spade = { type = "melee", damage = "d6" }
buckler = { type = "melee", traits = ["Shield"] }

[weapons.doom]
damage = "d12"
traits = ["Cursed", "Burn (2)", "Shock", "Heavy", "Impact (1)", "Blast (2)", "Scoped"]
description = "It hums."
effects = "Crows gather."
"""
ARSENAL = "pepperbox,musket,glass,awl,mortar,scatter,howler,pitch,ember,spade,buckler,doom"
ROSTER = f"""
add Ana side=line profile=digger weapons={ARSENAL}
add Bram side=line profile=digger weapons=musket,pepperbox
add Gnaw side=dead profile=ghoul weapons={ARSENAL}
add Rot side=dead profile=ghoul
"""


@pytest.fixture
def scenario():
    return "farewell-to-arms", HOUSE, ROSTER
