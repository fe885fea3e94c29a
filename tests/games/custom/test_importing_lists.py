import json
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest

from companion.referee import campaigns

TENTH = "Warhammer 40,000 10th Edition"


def profile(name, kind, **values):
    cells = [{"name": key, "$text": str(value)} for key, value in values.items()]
    return {"name": name, "typeName": kind, "characteristics": cells}


def body(name, **changes):
    return profile(name, "Unit", **{"M": '6"', "T": 5, "SV": "3+", "W": 2, "LD": "6+", "OC": 1} | changes)


def gun_line(name, kind="Ranged Weapons", **changes):
    values = {"Range": '24"', "A": 2, "BS": "3+", "S": 4, "AP": -1, "D": 1, "Keywords": "-"}
    return profile(name, kind, **values | changes)


def ability(name, text):
    return profile(name, "Abilities", Description=text)


def pick(name, kind, number, *parts, rules=(), keywords=()):
    return {
        "name": name,
        "type": kind,
        "number": number,
        "profiles": [part for part in parts if "typeName" in part],
        "selections": [part for part in parts if "type" in part],
        "rules": [{"name": rule, "description": "If it applies, roll a die."} for rule in rules],
        "categories": [{"name": word} for word in keywords],
    }


def gun(name, number=1, **changes):
    return pick(name, "upgrade", number, gun_line(name, **changes))


def as_xml(tag, entry):
    element = Element(tag, {key: str(v) for key, v in entry.items() if key != "$text" and not isinstance(v, list)})
    element.text = entry.get("$text")
    for key, items in entry.items():
        if isinstance(items, list):
            item_tag = "category" if key == "categories" else key[:-1]
            SubElement(element, key).extend([as_xml(item_tag, item) for item in items])
    return element


@pytest.fixture
def army(tmp_path):
    """Writes a list, and gives the command that imports it."""

    def write(*units, system=TENTH, xml=False):
        roster = {"name": "Host", "gameSystemName": system, "forces": [{"selections": list(units)}]}
        path = tmp_path / "army.ros"
        path.write_bytes(tostring(as_xml("roster", roster)) if xml else json.dumps({"roster": roster}).encode())
        return f'import "{path}" side=red'

    return write


@pytest.fixture
def imported(players, army):
    def bring(*units, **options):
        table = players("forty-k")
        reply = table.referee.run(army(*units, **options))
        fighters = {each.name: each for each in table.referee.state.fighters.values()}
        return table, fighters, [guess["text"] for guess in reply.result.get("guesses", [])]

    return bring


def carried(fighter):
    return [(weapon.kind, fighter.carrying(weapon)) for weapon in fighter.weapons]


WARDENS = pick(
    "Wardens",
    "unit",
    1,
    body("Warden"),
    body("Warden Prime", W=3),
    ability("Invulnerable Save", "5+"),
    pick("Warden w/ Arc gun", "model", 3, gun("Arc gun", 3, Keywords="Rapid Fire 1, Anti‑VEHICLE 4+")),
    pick("Warden w/ Burner", "model", 1, gun("Burner", A="D6", BS="N/A", Keywords="Torrent")),
    pick("Warden Prime", "model", 1, gun("Arc gun", BS="2+")),
    rules=["Stealth", "Feel No Pain 6+"],
    keywords=["Infantry", "Faction: Vigil"],
)


@pytest.mark.parametrize("xml", [False, True])
def test_a_squad_arrives_with_its_models_weapons_and_abilities_and_can_shoot(imported, xml):
    table, units, guesses = imported(pick("Battle Size", "upgrade", 1), WARDENS, xml=xml)
    squad, prime = units.values()
    assert [(each.name, each.models) for each in (squad, prime)] == [("Wardens", 4), ("Warden Prime", 1)]
    stats = {"m": 6, "t": 5, "save": 3, "health": 2, "ld": 6, "oc": 1, "invulnerable": 5, "feel_no_pain": 6}
    assert (squad.stats, prime.stats, guesses) == (stats, stats | {"health": 3}, [])
    assert (carried(squad), carried(prime)) == ([("arc-gun", 3), ("burner", 1)], [("arc-gun-hit-2", 1)])
    assert squad.traits == ["stealth", "infantry", "vigil"]
    table.do("add Tank side=blue t=11 save=0 health=20 traits=vehicle")
    # 9 dice, hitting on 3+ and wounding on 4+.
    assert table.referee.run("odds Wardens Tank arc-gun 6").result["mean"] == "3"


def test_copies_and_profiles_of_a_weapon_are_each_carried(imported):
    shells = [gun_line("➤ Launcher - shot"), gun_line("➤ Launcher - shell", S=9)]
    spear = [gun_line("Spear"), profile("Spear", "Melee Weapons", Range="Melee", A=5, WS="2+", S=7, AP=-2, D=2)]
    parts = [pick("2 Pods", "upgrade", 1, gun_line("Pod")), pick("Launcher", "upgrade", 1, *shells)]
    parts += [pick("Spear", "upgrade", 1, *spear), pick("Powers", "upgrade", 1, gun_line("Bolt", kind="Powers"))]
    walkers = pick("Walkers", "unit", 1, pick("Walker", "model", 2, body("Walker"), gun("Coil", 3)))
    _, units, guesses = imported(pick("Hulk", "model", 1, body("Hulk"), gun("Orb", 2), *parts), walkers)
    kinds = ["orb", "orb", "pod", "pod", "launcher-shot", "launcher-shell", "spear", "spear-melee", "bolt"]
    assert [weapon.kind for weapon in units["Hulk"].weapons] == kinds
    assert (carried(units["Walkers"]), guesses) == ([("coil", 2), ("coil", 1)], [])


AURA = "While this model is leading a unit, models in that unit have the Feel No Pain 5+ ability and [LETHAL HITS]."
ABILITIES = [
    ([ability("Invulnerable Save (4+)", "")], [], 4, 0, 0),
    ([ability("Shield", "The bearer has a 4+ invulnerable save."), ability("Invulnerable Save", "5+")], [], 4, 0, 0),
    ([ability("Invulnerable Save", "It has a 5+ invulnerable save against ranged attacks.")], [], 5, 0, 1),
    ([ability("Ward", "Once per battle, it has a 2+ invulnerable save.")], [], 0, 0, 1),
    ([ability("Medic", AURA)], ["Feel No Pain 5+", "Feel No Pain", "Lethal Hits"], 0, 0, 2),
    ([ability("Feel No Pain", "5+")], ["Feel No Pain"], 0, 5, 0),
    ([], ["Feel No Pain"], 0, 0, 1),
]


@pytest.mark.parametrize(("abilities", "rules", "invulnerable", "feel_no_pain", "doubts"), ABILITIES)
def test_saves_are_read_from_abilities_and_a_condition_is_a_guess(
    imported, abilities, rules, invulnerable, feel_no_pain, doubts
):
    table, units, guesses = imported(pick("Hero", "model", 1, body("Hero"), gun("Pistol"), *abilities, rules=rules))
    stats = table.referee.view().rules.stats(units["Hero"])
    assert (stats.invulnerable, stats.feel_no_pain, len(guesses)) == (invulnerable, feel_no_pain, doubts)
    assert "lethal-hits" not in units["Hero"].traits


def test_an_ability_that_names_a_model_is_that_models_alone(imported):
    saves = [ability("Invulnerable Save (Tyrant)", "4+"), ability("Invulnerable Save (Page)", "2+")]
    models = [pick(name, "model", 1, body(name), gun("Pistol")) for name in ("Tyrant", "Page")]
    _, units, guesses = imported(pick("Tyrant", "unit", 1, *saves, *models))
    assert ([each.stats["invulnerable"] for each in units.values()], guesses) == ([4, 2], [])


def test_no_model_is_lost_and_no_blank_becomes_zero(imported):
    leader = pick("Chief", "model", 1, body("Chief", T=7), gun("Zapper", S="2D6"))
    models = [leader, pick("Runt", "model", 4, body("Runt", T=""), gun("Sling", 4)), pick("Aide", "model", 2)]
    ranked = pick("Seer", "model", 1, pick("Elder", "upgrade", 1, body("Elder")), gun("Sling"))
    mounted = pick("Rider", "model", 1, body("Rider"), gun("Sling"), pick("Hound", "model", 2, body("Hound", W=1)))
    table, units, guesses = imported(pick("Mob", "unit", 1, *models), ranked, mounted)
    assert {name: each.models for name, each in units.items()} == {"Mob": 7, "Seer": 1, "Rider": 1, "Hound": 2}
    assert (units["Mob"].stats["t"], table.referee.view().rules.weapons["zapper"].strength) == (7, 7)
    for words in ("blank T", "no profile for Aide", "no weapon for 2", "S 2D6", "is unarmed"):
        assert any(words in guess for guess in guesses), words


def test_a_list_for_the_wrong_game_names_the_ruleset_that_takes_it(players, army):
    old = pick("Scout", "model", 1, profile("Scout", "Unit", WS=3, BS=3, S=3, T=3, W=1, I=3, A=1, Ld=7, Save="5+"))
    table = players("forty-k")
    assert "fluffhammer" in table.refused(army(old, system="Warhammer 40,000 7th Edition"))
    refusal = table.refused(army(WARDENS, system="Skyships"))
    assert "Skyships" in refusal
    assert "takes it" not in refusal
    assert "forty-k" in players("fluffhammer").refused(army(WARDENS))


def test_faults_in_army_lists_are_named(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        'extends = "forty-k"\n[army_lists]\nstats.helth = "W"\nabilities = [{ says = "ward", stat = "save" }]'
    )
    stat, phrase = campaigns.load_ruleset(str(path)).faults
    assert 'did you mean "health"' in stat
    assert "abilities[1].says" in phrase
