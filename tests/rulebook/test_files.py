import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import paths
from companion.errors import InputError
from companion.games import schema_for
from companion.referee import campaigns
from companion.rulebook.checking import check
from companion.rulebook.values import Trait
from tests.support.screen import GAMES, TOML_GAMES

NAIL_GUN = 'extends = "flesh-wound"\n[weapons.nail-gun]\ntype = "firearm"\nrange = 8\nrof = [2, 4]\ndamage = 1\n'


@pytest.fixture
def load():
    def write_and_load(text, name="house", encoding="utf-8"):
        paths.rulesets_folder().mkdir(parents=True, exist_ok=True)
        path = paths.rulesets_folder() / f"{name}.toml"
        path.write_bytes(text.encode(encoding))
        return campaigns.load_ruleset(str(path))

    return write_and_load


def test_the_shipped_rulesets_are_sound():
    assert {ruleset.id: ruleset.faults for ruleset in campaigns.rulesets()} == {
        game: [] for game in (*GAMES, *TOML_GAMES)
    }


def test_tables_merge_key_by_key_down_a_chain(load):
    load('extends = "flesh-wound"\n[weapons.carbine]\ndamage = 3', "club")
    carbine = load('extends = "club"\n[weapons.carbine]\nrange = 20').sound().document["weapons"]["carbine"]
    assert (carbine["damage"], carbine["range"], carbine["capacity"]) == (3, 20, 3)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (NAIL_GUN.replace("\n", "\r\n"), "utf-8-sig"),
        (NAIL_GUN, "utf-16"),
        (NAIL_GUN + "# Zoë's", "cp1252"),
        (
            NAIL_GUN.replace('"firearm"', '"Firearm"').replace("range = 8", "Range = '8\"'").replace("[2, 4]", '"2/4"'),
            "utf-8",
        ),
    ],
)
def test_a_file_as_people_save_or_type_it_reads_like_a_clean_one(load, text, encoding):
    assert load(text, encoding=encoding).sound().document == load(NAIL_GUN).document


def test_every_fault_is_named_in_one_pass_with_its_file_key_and_nearest_spelling(load):
    faults = load(
        """
        extends = "flesh-wound"
        [setings]
        [settings]
        check = "ovr"
        [weapons]
        a = { type = "firearm", range = 8, damage = -1, capasity = 3 }
        b = { type = "blast", range = 8, damage = 1, blast = "smal" }
        [profiles]
        scav = { luk = 3, weapons = ["a", "carbin"] }
        """
    ).faults
    expected = {
        "setings": '"settings"',
        "settings.check": '"over"',
        "weapons.a.damage": "from 0 to 999",
        "weapons.a.capasity": '"capacity"',
        "weapons.b.blast": '"small"',
        "profiles.scav.luk": '"luck"',
        "profiles.scav.weapons": '"carbine"',
    }
    found = {fault.split(": ")[1]: fault for fault in faults}
    assert found.keys() == expected.keys()
    assert all(fault.startswith("house.toml: ") and expected[key] in fault for key, fault in found.items())


def test_a_misspelt_key_in_a_table_of_names_is_not_ignored(load):
    (fault,) = load('extends = "flesh-wound"\n[turn.deeds.shot]\ntakes = { action = 2 }').faults
    assert 'did you mean "shoot"' in fault


def test_a_fault_is_blamed_on_the_file_that_has_it(load):
    load('extends = "flesh-wound"\nunits = "m"', "club")
    (fault,) = load('extends = "club"').faults
    assert fault.startswith("club.toml: units:")


def test_a_loop_of_extends_is_named(load):
    load('extends = "house"', "club")
    assert "house.toml → club.toml → house.toml" in load('extends = "club"').faults[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extends = "flesh-wond"', 'did you mean "flesh-wound"'),
        ('extend = "flesh-wound"', 'Did you mean "extends"'),
        ('game = "chess"', "no game"),
        ("extends = 3", "in quotes"),
        ("extends = “flesh-wound”", "straight quotes"),
        ('extends = "flesh-wound"\n[weapons\n', "line 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 1_000_001, "limit of 1,000,000 bytes"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_says_why(load, text, message):
    with pytest.raises(InputError) as caught:
        load(text).sound()
    assert message in str(caught.value)


def test_the_players_files_load_beside_the_shipped_ones_and_a_broken_one_stops_nothing(load):
    load(NAIL_GUN, "good")
    load("= nonsense", "bad")
    sound = [each.id for each in campaigns.rulesets() if not each.faults]
    assert sound == [*sorted(GAMES), *sorted(TOML_GAMES), "good"]


@pytest.mark.parametrize("spelling", ["Blast (4)", "blast 4", "BLAST(4)", "blast-4", ' Blast ( 4" ) '])
def test_a_trait_has_many_spellings(spelling):
    assert Trait.parse(spelling) == Trait("blast", 4)


SCALARS = st.booleans() | st.integers(-3, 200) | st.floats() | st.text(max_size=5) | st.dates()
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize("game", GAMES)
def test_any_value_anywhere_gives_faults_or_rules_that_check_again(game):
    sound, schema = campaigns.load_ruleset(game).document, schema_for(game)

    @settings(max_examples=40)
    @given(st.randoms(use_true_random=False), VALUES)
    def spoil(random, value):
        document = place = copy.deepcopy(sound)
        while isinstance(place[key := random.choice(list(place))], dict) and place[key] and random.random() < 0.9:
            place = place[key]
        place[key] = value
        clean, faults = check(document, schema, sound)
        assert faults or check(clean, schema) == (clean, [])

    spoil()


def test_a_key_in_other_letters_merges_with_the_one_that_it_extends(load):
    rules = load('extends = "flesh-wound"\n[Profiles.Trooper]\nBS = 9').sound().document
    assert rules["profiles"]["trooper"] == {"bs": 9, "weapons": ["carbine", "knife"]}
    assert "same key" in load('extends = "flesh-wound"\nweapons.carbine = { damage = 5, Damage = 7 }').faults[0]


def test_a_near_miss_of_a_weapon_or_a_trait_is_pointed_out(load):
    assert 'Did you mean "carbine"' in load('extends = "flesh-wound"\nweapons.carbin.damage = 5').faults[-1]
    ruleset = load('extends = "coreheim"\nweapons.sling = { range = 9, traits = ["Asault", "Noisy"] }')
    assert (ruleset.faults, len(ruleset.doubts), '"assault"' in ruleset.doubts[0]) == ([], 1, True)
