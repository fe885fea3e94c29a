import pytest

from companion.errors import InputError
from companion.exchange.rosters.printed_lines import read_line

MARINE = {"ws": 4, "bs": 4, "s": 4, "t": 4, "health": 1, "i": 4, "a": 1, "ld": 8, "armour": 5}
BOLTER = {"damage": 10, "ed": 1, "ap": 0, "range": [12, 24, 36], "salvo": 2, "traits": ["Brutal", "Rapid Fire (2)"]}
CAPTAIN = {"m": 7, "a": 1, "health": 1, "t": -1, "ws": 8, "bs": 8, "i": 5, "ld": 4}
LINES = {
    "fluffhammer": [
        ("stats", "4 4 4 4 1 4 1 8 3+", "", MARINE),
        ("stats", "Space Marine\t4\t4\t4\t4\t1\t4\t1\t8\t3+\tInfantry", "Space Marine", MARINE),
        ("stats", "WS BS S T W I A Ld Sv Space Marine 4 4 4 4 1 4 1 8 3+", "Space Marine", MARINE),
        ("stats", "BS WS M S T W I A Ld Sv 3 4 6″ 4 4 1 4 1 8 5", "", MARINE | {"bs": 3}),
        ("stats", "– 4 4 4 1 4 1 8 2+/5++", "", MARINE | {"ws": 0, "armour": 6, "invulnerable": 5}),
        ("stats", "WS5 T 6, Ld: 9", "", {"ws": 5, "t": 6, "ld": 9}),
        (
            "weapon",
            'Plasma gun 30" 7 5 Single, Burst 2, Gets Hot',
            "Plasma gun",
            {"range": 30, "strength": "7", "pen": 5, "modes": ["single", "burst 2"], "traits": ["Gets Hot"]},
        ),
        ("weapon", "Axe Melee +1 -", "Axe", {"range": "melee", "strength": "+1", "pen": "-"}),
    ],
    "wrath-and-glory": [
        ("weapon", "| Boltgun | 10+1 | 0 | 12/24/36 | 2 | Brutal, Rapid Fire 2 |", "Boltgun", BOLTER),
        ("weapon", "10 + 1 ED 0 12 24 36 2 Brutal, Rapid Fire (2)", "", BOLTER),
        ("weapon", "Gun: 10+1ED; Range 12–24–36; AP 0; Salvo 2; Brutal, Rapid Fire (2)", "Gun", BOLTER),
        ("weapon", "Knife 2+2 −1", "Knife", {"damage": 2, "ed": 2, "ap": -1}),
        (
            "stats",
            "Ork S 4 T 5 A 3 I 2 Wil 3 Defence 1 Wounds 7",
            "Ork",
            {"strength": 4, "toughness": 5, "agility": 3, "initiative": 2, "willpower": 3, "defence": 1, "health": 7},
        ),
    ],
    "forty-k": [
        ("stats", '6" 4 3+ 2 6+ 2', "", {"m": 6, "t": 4, "save": 3, "health": 2, "ld": 6, "oc": 2}),
        (
            "weapon",
            'Gun 24" D6 3+ 4 -1 2',
            "Gun",
            {"range": [24], "attacks": "D6", "skill": 3, "strength": 4, "ap": -1, "damage": 2},
        ),
    ],
    "necromunda": [
        (
            "weapon",
            'Gun 8" 24" +1 - 3 - 1 4+ Plentiful',
            "Gun",
            {"range": [8, 24], "accuracy": [1, 0], "strength": 3, "damage": 1, "ammo": 4, "traits": ["Plentiful"]},
        ),
    ],
    "grimdark-future": [
        (
            "weapon",
            'Rifle (24", A1, AP(1), Rending)',
            "Rifle",
            {"range": [24], "attacks": 1, "ap": 1, "traits": ["Rending"]},
        )
    ],
    "coreheim": [("stats", "7|1|1|-1|8+|8+|5|4", "", CAPTAIN), ("weapon", '18" -1', "", {"range": 18, "to_hit": -1})],
    "flesh-wound": [
        ("stats", "6 5 4 3 7", "", {"bs": 6, "ws": 5, "luck": 4, "grit": 3, "health": 7}),
        (
            "weapon",
            "Nail gun firearm 8 2/4 1 3 2*",
            "Nail gun",
            {"type": "firearm", "range": 8, "rof": [2, 4], "damage": 1, "capacity": 3, "reload": "2*"},
        ),
    ],
    "farewell-to-arms": [
        ("stats", "+1 −1 0 +2 8", "", {"strength": 1, "agility": -1, "presence": 0, "toughness": 2, "health": 8}),
        (
            "weapon",
            "Flare gun firearm d4 Burn (2)",
            "Flare gun",
            {"type": "firearm", "damage": "d4", "traits": ["Burn (2)"]},
        ),
    ],
}


@pytest.mark.parametrize("game", LINES)
def test_lines_are_read_as_books_print_them(players, game):
    table = players(game).referee.view()
    for kind, text, name, values in LINES[game]:
        assert read_line(table, kind, text)[:2] == (name, values), text
        for length in range(len(text)):  # the preview reads it as it is typed
            try:
                read_line(table, kind, text[:length])
            except InputError as error:
                assert str(error).endswith((".", "?"))


def test_a_line_that_could_be_misread_is_refused(players):
    table = players("fluffhammer")
    for line, way_out in {
        "4 4 4 1 4 1 8": "Still to come: LD, Armour",
        "6 4 4 4 4 1 4 1 8 3+ 7": 'no place for "7"',
        "3+ 3+ 4 4 1 4 1 8 3+": "WS: must be a whole number",
        "WS 4 WS 5": "given twice",
    }.items():
        assert way_out in table.refused(f'add A side=red line="{line}"')


def test_commands_take_a_line_in_the_rulesets_own_order(players):
    table = players("wrath-and-glory", 'lines.stats = ["bs", "-", "armour?"]')
    assert "Left out: 9" in table.log('profile Ork line="5 9 2" armour=3')
    table.do('weapon Zap line="7+1ED 0 6-12-18 1"\nweapon zap range=4-8-12\nadd A side=red profile=ork weapons=zap')
    assert (table["A"]["stats"]["bs"], table["A"]["stats"]["armour"]) == (5, 3)
    assert table.referee.view().rules.weapons["zap"].range == [4, 8, 12]
