"""A small Flesh Wound! table with round numbers, for tests of the game and of what all games share."""

HOUSE = """
[profiles]
hand = { bs = 7, ws = 4, luck = 4, grit = 6, health = 12 }

[weapons]
burp = { type = "firearm", range = 10, rof = [3, 2], damage = 2, capacity = 3, reload = 3 }
snub = { type = "firearm", class = "pistol", range = 4, rof = 2, damage = 1, capacity = 2, reload = 1 }
sun = { type = "firearm", range = 10, rof = 2, damage = 5, capacity = 2, reload = "3*" }
thumper = { type = "firearm", class = "heavy", range = 20, rof = 2, damage = 3, capacity = 3, reload = 2 }
lobber = { type = "blast", range = 10, rof = 2, damage = 3, capacity = 3, reload = 1, blast = "small" }
torch = { type = "template", rof = 2, damage = 2, capacity = 2, reload = 1 }
club = { type = "melee", rof = 3, damage = 2 }
"""
ROSTER = """
add Ada side=north profile=hand weapons=burp,snub,snub,sun,thumper,lobber,torch,club
add Bo side=north profile=hand luck=8 weapons=burp
add Cy side=south profile=hand weapons=burp
add Di side=south profile=hand luck=2
"""
