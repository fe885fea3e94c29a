import pytest

HOUSE = """
[profiles]
ranger = { ws = 3, bs = 3, s = 3, t = 3, a = 2, ld = 7 }

[weapons]
rifle = { range = 20, strength = 3, modes = ["burst 1", "single"] }
repeater = { range = 20, strength = 3, pen = 1, modes = ["burst 3", "spray"] }
cannon = { range = 40, strength = 6, pen = 3, modes = ["braced 2"] }
torch = { range = "template", strength = 3 }
lobber = { range = 30, strength = 5, modes = ["burst 1", "single"], traits = ["blast 5"] }
maul = { range = "melee", strength = "x2", pen = 4 }
knife = { range = "melee" }
"""
ROSTER = """
add Ash side=north profile=ranger weapons=rifle,repeater,cannon,torch,lobber
add Patrol side=north profile=ranger models=6 weapons=rifle*4,torch*1,cannon*1
add Mob side=south profile=ranger models=12 weapons=rifle
add Ogres side=south profile=ranger models=3 health=3
add Wagon side=south profile=ranger health=2 av=10 armour=5 traits=vehicle
"""


@pytest.fixture
def scenario():
    return "fluffhammer", HOUSE, ROSTER
