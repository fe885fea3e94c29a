import pytest

# Everyone shoots with 4 dice and fights with 3, against Defence 2 and Resilience 6.
HOUSE = """
[profiles.hand]
agility = 2
bs = 2
ws = 1
initiative = 2
strength = 2
toughness = 2
defence = 2
resilience = 6
health = 9
max_shock = 3

[weapons]
gun = { damage = 7, ed = 1, range = [10, 20, 30], salvo = 3 }
popper = { damage = 5, ed = 1, range = [5, 10, 15], salvo = 1, traits = ["Pistol"] }
ripper = { damage = 7, ed = 1, ap = -2, range = [10, 20, 30], salvo = 1, traits = ["brutal", "RAPID FIRE(2)"] }
cooker = { damage = 7, ed = 1, range = [10, 20, 30], salvo = 1, traits = ["Melta"] }
cannon = { damage = 7, range = [10, 20, 30], salvo = 1, traits = ["Heavy 3"] }
needle = { damage = 7, range = [10, 20, 30], salvo = 0, traits = ["Sniper 2", "Reliable"] }
torch = { damage = 7, ed = 1, range = [3, 6, 9], salvo = 1, traits = ["Flamer"] }
bomb = { damage = 8, ed = 1, range = "thrown", salvo = "-", traits = ["Blast 5"] }
dart = { damage = 7, range = "thrown", salvo = "-" }
mortar = { damage = 8, ed = 1, range = [10, 20, 30], salvo = "-", traits = ["Blast 6"] }
maul = { damage = 5, ed = 1 }

[ammo_types.barbed]
fits = ["ripper"]
damage = 1
ed = 1
ap = -1
"""
ROSTER = """
add Ada side=crew profile=hand weapons=gun,popper,ripper,cooker,cannon,needle,torch,bomb,dart,mortar,maul
add Bo side=crew profile=hand weapons=gun
add Cy side=cult profile=hand traits=npc weapons=gun
add Di side=cult profile=hand traits=npc defence=3
add Rats side=cult profile=hand traits=npc models=9 weapons=gun
"""


@pytest.fixture
def scenario():
    return "wrath-and-glory", HOUSE, ROSTER
