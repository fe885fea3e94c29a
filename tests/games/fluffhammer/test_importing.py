import pytest
from msgspec.structs import replace

from companion.engine import recruiting
from companion.engine.army_list import ArmyList, Selection, StatLine
from companion.engine.table import Table
from companion.errors import InputError
from companion.referee.validation import game_of, rules_of


def model(name, **changes):
    values = {"WS": "3", "BS": "3", "S": "3", "T": "3", "W": "1", "I": "3", "A": "1", "LD": "7", "Sv": "5+"}
    return StatLine(name, "Unit", values | changes)


def gun(name, kind="Assault 2", reach='18"', strength="4", ap="5"):
    return StatLine(name, "Weapon", {"Range": reach, "Strength": strength, "AP": ap, "Type": kind})


def pick(name, kind, number, *parts):
    lines, children = ([part for part in parts if isinstance(part, wanted)] for wanted in (StatLine, Selection))
    return Selection(name, kind, number, lines, {}, children)


def gear(line, number=1):
    return pick(line.name, "upgrade", number, line)


@pytest.fixture
def convert(players):
    """Converts a list, and proves that the rules and the roster take the result."""
    state = players("fluffhammer").referee.state
    table = Table(state, game_of(state), rules_of(state))

    def run(*selections, system="Warhammer 40,000 6th Edition"):
        army = ArmyList("Host", system, list(selections))
        if refusal := table.game.army_list_refusal(table.rules, army):
            raise InputError(refusal)
        result = table.game.convert_army_list(table, army)
        table.change_rules({"weapons": result.weapons})
        for recruit in result.recruits:
            recruiting.enlist(table, recruiting.free_name(state, recruit.name), "red", recruit.profile, recruit.values)
        return result

    return run


def muster(result):
    return {recruit.name: (recruit.values["models"], *recruit.values["weapons"]) for recruit in result.recruits}


def guesses(result):
    """The text of each, by the value that it is about."""
    of_units = [guess for recruit in result.recruits for guess in recruit.guesses]
    return {f"{guess.target} {guess.key}".strip() or guess.command: guess.text for guess in of_units + result.guesses}


def test_weapon_types_become_fire_modes(convert):
    lines = [
        gun("Rapid", "Rapid Fire", "24"),
        gun("Storm", "Assault 3, Pinning", ap="-"),
        gun("Snub", "Pistol", ap="1"),
        gun("Shell", "Ordinance 1, Large Blast", '12"-48"'),
        gun("Drum", "Heavy 4"),
        gun("Hail", "Salvo 2/4, Shred", '< 18"'),
        gun("Blast bombs", "Melee", "-", "8"),
        gun("Torch", "Assault 1", "Template"),
        gun("Axe", "Melee", "-", "+ 1"),
        gun("Fist", "Melee", "-", "User X2"),
    ]
    weapons = convert(pick("Hero", "model", 1, model("Hero"), *map(gear, lines))).weapons
    assert {key: tuple(map(w.get, ("range", "strength", "pen", "modes", "traits"))) for key, w in weapons.items()} == {
        "rapid": (30, "4", 2, ["single", "burst 2"], None),
        "storm": (18, "4", "-", ["burst 3"], ["Pinning"]),
        "snub": (18, "4", 6, ["burst 1"], None),
        "shell": (48, "4", 2, ["braced 1"], ["Blast (5)"]),
        "drum": (18, "4", 2, ["braced 4"], None),
        "hail": (18, "4", 2, ["burst 2", "braced 4"], ["Shred"]),
        "torch": ("template", "4", 2, ["spray"], None),
        "axe": ("melee", "+1", 2, None, None),
        "fist": ("melee", "x2", 2, None, None),
    }


def test_saves_become_armour(convert):
    saves = {"-": (0, 0), "6+": (1, 0), "4+": (3, 0), "3+": (5, 0), "2+/5++": (6, 5), "4++": (0, 4), "3+ (4+)": (5, 4)}
    saves |= {"2+/4": (6, 4), "3+ / 5+": (5, 5), "+3": (5, 0), "2": (6, 0), "4+/-": (3, 0)}
    result = convert(*(pick("Hero", "model", 1, model("Hero", Sv=save)) for save in saves))
    assert [(each.values["armour"], each.values["invulnerable"]) for each in result.recruits] == list(saves.values())
    assert not result.problems
    assert list(guesses(result)) == ["equip"]


def test_an_odd_value_is_guessed_and_noted(convert):
    odd = [gun("Beam", strength="D"), gun("Hail", "Bomb 1"), gun("Lash", reach='2D6"'), gun("Zap", "Heavy D6")]
    odd += [gun("Seeker", reach="Infinite"), gun("Pole", "Melee", "-", "User/+1", "3/2"), gun("Gate", strength="X")]
    odd += [gun("Long", "Heavy 1, Sniper", strength="X")]
    result = convert(pick("Seer", "model", 1, model("Seer", A="D6"), *map(gear, odd)), pick("Ghost", "model", 2))
    guessed = {(each.target, each.key): result.weapons[each.target][each.key] for each in result.guesses}
    assert guessed == {
        ("beam", "strength"): "10",
        ("hail", "modes"): ["burst 1"],
        ("lash", "range"): 7,
        ("zap", "modes"): ["braced 4"],
        ("seeker", "range"): 240,
        ("pole", "strength"): "user",
        ("pole", "pen"): 4,
        ("long", "strength"): "user",
    }
    seer, ghost = result.recruits
    assert [(each.key, each.command) for each in seer.guesses] == [("a", "set"), ("", "equip")]
    assert "Gate" in seer.guesses[1].text
    assert (ghost.values["models"], "no profile for 2 Ghost" in ghost.guesses[0].text) == (2, True)


def test_a_squad_keeps_every_model_and_counts_no_weapon(convert):
    hull = StatLine("Carrier", "Vehicle", {"BS": "3", "Front": "12", "Side": "10", "Rear": "10", "HP": "3"})
    squad = pick(
        "Militia, Veteran",
        "unit",
        1,
        pick("Chief", "model", 1, model("Chief", A="2", LD="9"), gear(gun("Snub"))),
        pick("Troopers", "upgrade", 8, model("Trooper"), pick("Rifle", "model", 7, gun("Rifle"))),
        pick("Hound", "model", 2, model("Hound", T="6", **{"Unit Type": "Monstrous Creature"})),
        pick("Standard Wargear", "upgrade", 1, gear(gun("Knife", "Melee", "-", "User"))),
        gear(gun("Torch", reach="Template")),
        pick("Carrier", "upgrade", 1, hull, gear(gun("Turret"), 2)),
    )
    result = convert(squad)
    assert muster(result) == {
        "Militia": (9, "rifle*7", "snub*1", "torch*1", "knife"),
        "Hound": (2, "knife"),
        "Carrier": (1, "turret", "turret"),
    }
    militia, hounds, carrier = (recruit.values for recruit in result.recruits)
    assert (militia["a"], militia["ld"], hounds["traits"]) == (1, 9, ["monstrous"])
    assert (carrier["av"], carrier["health"], carrier["traits"]) == (12, 3, ["vehicle"])


def troops(*extras, leader=()):
    chief = pick("Chief", "model", 1, model("Chief", **{"Unit Type": "Infantry (Character)"}), *leader)
    return pick("Line", "unit", 1, pick("Trooper", "model", 9, model("Trooper")), chief, *extras)


def paid(selection, points=5):
    return replace(selection, points=points)


RIFLE, TORCH, AXE = gun("Rifle"), gun("Torch", reach="Template"), gun("Axe", "Melee", "-", "+1")
ISSUES = {
    "beside the models": (troops(paid(gear(TORCH)), gear(RIFLE)), ("rifle", "torch*1")),
    "on the leader": (troops(gear(gun("Pistols")), leader=[gear(RIFLE), gear(AXE)]), ("rifle", "pistols", "axe*1")),
    "with two profiles": (troops(pick("Lance", "upgrade", 1, RIFLE, AXE)), ("rifle", "axe")),
    "a leader's upgrade": (troops(leader=[paid(pick("Relic", "upgrade", 1, gear(RIFLE)))]), ("rifle*1",)),
    "a specialist's": (troops(pick("Gunner", "model", 1, model("Gunner"), gear(TORCH))), ("torch*1",)),
    "priced for all": (troops(paid(gear(RIFLE), 50)), ("rifle",)),
    "priced for one": (troops(paid(gear(TORCH), 10)), ("torch*1",)),
    "a pair": (troops(paid(pick("Pair of Axes", "upgrade", 1, AXE))), ("axe*1",)),
    "beside their own": (troops(gear(RIFLE, 8), gear(TORCH)), ("rifle*8", "torch*1")),
}


@pytest.mark.parametrize("listed", ISSUES)
def test_a_free_weapon_listed_once_is_for_the_troops_that_have_none(convert, listed):
    squad, weapons = ISSUES[listed]
    result = convert(squad)
    assert muster(result)["Line"][1:] == weapons
    assert ("rifle.carriers" in guesses(result)) == ("rifle" in weapons)


def test_a_model_whose_profile_is_an_upgrade_keeps_its_weapons(convert):
    adept = pick("Adept", "model", 1, gear(RIFLE), pick("Master", "upgrade", 1, model("Master", W="2")))
    result = convert(pick("Crew", "unit", 1, adept, pick("Drone", "model", 4, model("Drone"))))
    assert muster(result) == {"Crew": (4,), "Master": (1, "rifle")}


def wargear(name, text, number=1):
    return gear(StatLine(name, "Wargear", {"Description": text}), number)


def ruled(selection, *rules):
    return replace(selection, rules=dict.fromkeys(rules, ""))


def stat(result, key):
    return {recruit.name: recruit.values[key] for recruit in result.recruits}


@pytest.mark.parametrize(
    ("text", "save"),
    [
        ("Gives a +2 armour save and a 4++ Invulnerable save. It can't run when hurt.", 4),
        ("Its bearer has an invulnerable save of 3+.", 3),
        ("Grants a 6+ invulnerable save, rising to 5+ in close combat.", 6),
        ("Grants a 4+ invulnerable save against shots at its front.", 0),
        ("While it stands still, it has a 4+ invulnerable save.", 0),
        ("Heavy plate has a 4+ invulnerable save. Light plate has a 5+ invulnerable save.", 0),
    ],
)
def test_an_invulnerable_save_is_applied_where_it_is_plain_and_else_noted(convert, text, save):
    result = convert(pick("Hero", "model", 1, model("Hero"), wargear("Ward", text)))
    assert stat(result, "invulnerable") == {"Hero": save}
    assert ("invulnerable" in guesses(result)) == (not save)


def test_wargear_counts_only_for_those_who_have_it(convert):
    ward, plate = wargear("Ward", "Gives a 4+ invulnerable save."), wargear("Plate", "Gives a 2+ armour save.")
    assert stat(convert(troops(ward)), "invulnerable") == {"Line": 4}
    some = convert(troops(replace(ward, number=2)))
    assert (stat(some, "invulnerable"), "invulnerable" in guesses(some)) == ({"Line": 0}, True)
    led = convert(troops(gear(RIFLE, 10), leader=[ward, plate]))
    assert (stat(led, "invulnerable"), stat(led, "armour")) == ({"Line": 0, "Chief": 4}, {"Line": 2, "Chief": 6})
    assert muster(led) == {"Line": (9, "rifle"), "Chief": (1, "rifle")}
    assert [[guess.key for guess in each.guesses] for each in led.recruits] == [[], ["armour"]]


def test_a_units_rules_go_only_to_the_models_that_have_them(convert):
    carrier = pick("Carrier", "upgrade", 1, StatLine("Carrier", "Vehicle", {"BS": "3", "Front": "11", "HP": "3"}))
    powers = ruled(pick("Psychic Discipline", "upgrade", 1), "Shrouded")
    smoke = ruled(wargear("Smoke", "Once per battle, the unit has Shrouded."), "Shrouded")
    squad = troops(carrier, powers, smoke, wargear("Cloaks", "Confers Stealth."))
    squad.children[1] = ruled(squad.children[1], "Eternal Warrior")
    assert stat(convert(ruled(squad, "Feel No Pain (4+)", "Shrouded (Night only)")), "traits") == {
        "Line": ["Feel No Pain (4)", "Stealth"],
        "Chief": ["Eternal Warrior", "Feel No Pain (4)", "Stealth"],
        "Carrier": ["vehicle"],
    }


def test_wargear_that_protects_a_whole_squad_does(convert):
    kit = wargear("Kit", "While its bearer is alive, all models in his unit have FNP 6+.")
    assert stat(convert(troops(leader=[kit])), "traits") == {"Line": ["Feel No Pain (6)"]}


def test_of_a_save_against_shots_and_one_in_melee_the_first_is_taken_and_noted(convert):
    field = wargear("Field", "Has a 5+ invulnerable save against shooting attacks, and a 6++ in close combat.")
    result = convert(pick("Hero", "model", 1, model("Hero"), field))
    assert (stat(result, "invulnerable"), "6+" in guesses(result)["invulnerable"]) == ({"Hero": 5}, True)


def test_an_upgrade_without_any_profile_is_never_dropped_in_silence(convert):
    result = convert(troops(gear(RIFLE, 10), paid(pick("Heat Gun", "upgrade", 1)), paid(pick("Banner", "upgrade", 1))))
    assert "Heat Gun" in guesses(result)["equip"]
    assert "Banner" in result.problems[-1]


def test_a_weapons_rules_get_the_games_spelling_from_its_type_name_or_selection(convert):
    listed = [
        gear(gun("Spit", "Assault 1, Twin Linked, Gets Hot!, Poisoned (3+), One Use Only")),
        gear(gun("Fuser", "Heavy 1, Armourbane (Melta), Rending (6+), Ignores cover")),
        gear(gun("Twin-linked Lance")),
        ruled(pick("Double Rifle", "upgrade", 1, RIFLE), "Twin-linked"),
        ruled(pick("Combi", "upgrade", 1, RIFLE, gun("Melter", "Assault 1, Melta, One shot")), "Melta"),
    ]
    weapons = convert(pick("Hero", "model", 1, model("Hero"), *listed)).weapons
    assert {key: weapon.get("traits") for key, weapon in weapons.items()} == {
        "spit": ["Twin-linked", "Gets Hot", "Poisoned (3)", "One use"],
        "fuser": ["Melta", "Rending (6)", "Ignores Cover"],
        "twin-linked-lance": ["Twin-linked"],
        "double-rifle": ["Twin-linked"],
        "rifle": None,
        "melter": ["Melta", "One use"],
    }


def test_a_blank_value_is_a_squad_mates_and_never_0(convert):
    squad = troops()
    squad.children[0].lines[0].values |= {"T": "", "Sv": ""}
    result = convert(squad, pick("Gun", "model", 1, model("Gun", WS="-", T="-")))
    assert (stat(result, "models"), stat(result, "t")) == ({"Line": 10, "Gun": 1}, {"Line": 3, "Gun": 3})
    assert stat(result, "ws")["Gun"] == 0
    assert [[guess.key for guess in each.guesses if guess.key] for each in result.recruits] == [["t", "armour"], ["t"]]


def test_models_without_a_profile_take_their_leaders(convert):
    squad = troops(paid(gear(TORCH, 2)))
    squad.children[0].lines.clear()
    result = convert(squad)
    assert muster(result) == {"Line": (10, "torch*2")}
    assert "no profile for 9 Trooper" in guesses(result)["set"]


def test_troopers_listed_as_an_upgrade_are_known_by_their_squads_name(convert):
    bought = [paid(pick(name, "upgrade", 4)) for name in ("Gate Wardens", "Warden Honours")]
    result = convert(pick("Wardens", "unit", 1, pick("Chief", "model", 1, model("Chief")), *bought))
    assert muster(result) == {"Wardens": (5,)}


def test_a_lone_model_listed_as_an_upgrade_is_counted_or_reported(convert):
    def wardens(name, *parts):
        troopers = pick("Warden", "model", 4, model("Warden"), gear(RIFLE, 4))
        return convert(pick("Wardens", "unit", 1, troopers, paid(pick(name, "upgrade", 1, *parts))))

    counted = wardens("Warden Sergeant", gear(TORCH))
    assert muster(counted) == {"Wardens": (5, "rifle*4", "torch*1")}
    assert "no profile for Warden Sergeant" in guesses(counted)["set"]
    for doubtful in (wardens("Champion"), wardens("Upgrade to Sergeant", gear(TORCH)), wardens("Drone", gear(TORCH))):
        assert doubtful.recruits[0].values["models"] == 4
        assert "isn't counted as a model" in guesses(doubtful)["models"]
    assert "models" not in guesses(wardens("Sergeant's weapons", gear(TORCH)))
    alone = convert(troops(), paid(pick("Envoy", "upgrade", 1)), pick("Points limit", "upgrade", 1))
    assert [each for each in alone.problems if "left out" in each] == [
        "Envoy is left out: the list gives it no model's profile."
    ]


def test_a_leader_who_stands_apart_shares_the_squads_gun(convert):
    for squad in (troops(leader=[gear(RIFLE)]), troops(paid(gear(RIFLE), 50))):
        squad.children[1].lines[0].values["W"] = "2"
        assert list(muster(convert(squad)).values()) == [(9, "rifle"), (1, "rifle")]


def test_a_weapon_that_is_only_named_has_the_profile_printed_elsewhere(convert):
    printed_on_the_squad = troops(RIFLE, TORCH, pick("Rifles", "upgrade", 9), paid(pick("Torch", "upgrade", 1)))
    assert muster(convert(printed_on_the_squad)) == {"Line": (10, "rifle*9", "torch*1")}


def test_a_vehicle_keeps_every_gun(convert):
    hull = StatLine("Tank", "Vehicle", {"BS": "3", "Front": "12", "HP": "3"})
    tank = pick("Tank", "model", 1, hull, gear(TORCH, 2), pick("2x Rifle", "upgrade", 1, RIFLE))
    assert muster(convert(tank)) == {"Tank": (1, "torch", "torch", "rifle", "rifle")}


def test_a_unit_has_the_players_name_and_notes(convert):
    (recruit,) = convert(replace(troops(), custom_name="Third Watch", notes="holds the gate")).recruits
    assert (recruit.name, recruit.kit) == ("Third Watch", ["holds the gate"])


def test_profiles_printed_on_the_squad_go_to_its_models(convert):
    counted_below = pick(
        "Raiders", "unit", 1, model("Raider"), model("Boss", A="3"), pick("Raider", "model", 9, gear(gun("Rifle"), 9))
    )
    printed_twice = pick("Scouts", "unit", 1, model("Scout"), pick("Scout", "model", 5, model("Scout")))
    assert muster(convert(counted_below, printed_twice)) == {"Raiders": (10, "rifle*9"), "Scouts": (5,)}


def test_a_character_keeps_its_name_and_weapons_beside_a_retinue_or_a_second_profile(convert):
    bike = pick("Bike", "upgrade", 1, model("Lord on Bike", T="5"))
    drones = pick("Drone", "model", 3, model("Drone", BS="2"))
    result = convert(pick("Lord", "unit", 1, model("Lord"), bike, gear(gun("Snub")), drones))
    assert muster(result) == {"Lord": (1, "snub"), "Drone": (3,)}
    assert result.recruits[0].values["t"] == 5


def test_one_odd_profile_is_listed_and_doesnt_refuse_the_list(convert):
    result = convert(pick("Crew", "model", 2, model("Crew", BS="4+"), gear(gun("Snub"), 2), gear(gun("Rifle"), 2)))
    assert guesses(result) == {"bs": 'Crew has BS "4+", which is read as 4.'}


def test_a_formations_units_stay_apart(convert):
    squads = [pick("Guards", "unit", 1, pick("Guard", "model", 5, model("Guard"))) for _ in range(2)]
    assert muster(convert(pick("Company", "upgrade", 1, *squads))) == {"Guards": (5,), "Guards-2": (5,)}


def test_a_weapon_shares_a_key_only_with_its_equal(convert):
    lines = [gun("Boltgun", "Rapid Fire", '24"'), gun("Lasgun"), gun("Lasgun", strength="5")]
    hero = pick("Hero", "model", 1, model("Hero"), *map(gear, lines))
    first, second = convert(hero), convert(hero)
    assert muster(first) == muster(second) == {"Hero": (1, "boltgun", "lasgun-imported", "lasgun-imported-2")}
    assert (list(first.weapons), second.weapons) == (["lasgun-imported", "lasgun-imported-2"], {})


@pytest.mark.parametrize(
    ("system", "line", "reason"),
    [
        ("Warhammer 40,000 9th Edition", model("Trooper"), "another edition"),
        ("Warhammer 40,000", model("Trooper", WS="3+", BS="4+"), "later edition"),
        ("Warhammer 40,000", StatLine("Trooper", "Unit", {"M": "6", "T": "4", "W": "2", "OC": "2"}), "later edition"),
        ("Horus Heresy 3rd Edition", model("Trooper", M="7", CL="7", WP="7"), "later edition"),
        ("Age of Sigmar", StatLine("Knight", "Unit", {"Move": "5", "Wounds": "2", "Save": "4+"}), "another game"),
        ("Mordheim", model("Youngblood", M="4"), "another game"),
    ],
)
def test_another_game_or_edition_is_refused(convert, system, line, reason):
    with pytest.raises(InputError, match=f"{system}.*{reason}"):
        convert(pick("Unit", "model", 1, line), system=system)
