import pytest

HOUSE = """
[settings]
rout_tests = false

[profiles]
thug = { m = 5, ws = 7, bs = 6, i = 8, a = 1, ld = 9 }

[weapons]
yew-bow = { range = 20 }
windlass = { range = 30, to_hit = 2, ap = 3, traits = ["move or fire"] }
dart = { range = 6.5, traits = ["ASSAULT"] }
organ = { range = 12, shots = 3 }
maul = { range = "melee" }
pick = { range = "melee", ap = 3 }
"""
ROSTER = """
add Anna side=watch profile=thug weapons=yew-bow,windlass,dart,organ,pistol,blunderbuss,crossbow,maul
add Bert side=watch profile=thug weapons=yew-bow
add Crow side=cult profile=thug weapons=maul
add Dreg side=cult profile=thug health=4 save=8
add Esk side=beasts profile=thug
"""


@pytest.fixture
def scenario():
    return "coreheim", HOUSE, ROSTER
