from companion.text import count_of
from companion.verbs import plural, side_does


def test_verbs_agree_with_units(players):
    table = players("fluffhammer", seed=1)
    assert table.log("add Boyz side=orks profile=ork-mob").startswith("Boyz join orks")
    table.do('add "Guard Squad-2" side=men profile=guard-squad\nadd Marius side=men profile=captain')
    assert table.log("shoot Boyz Guard 9").startswith("Boyz shoot Guard")
    assert [table.log(f"bench {name}").split("\n")[0] for name in ("Boyz", "Guard", "Marius")] == [
        "Boyz go to the bench",
        "Guard Squad-2 goes to the bench",
        "Marius goes to the bench",
    ]
    assert "Boyz are on the bench" in table.forbidden("move Boyz")


def test_plurals():
    verbs = ["carries", "tries", "dies", "passes", "loses", "isn't", "has", "dodges"]
    assert list(map(plural, verbs)) == ["carry", "try", "die", "pass", "lose", "aren't", "have", "dodge"]


def test_a_side_with_a_plural_name_takes_a_plural_verb():
    many, one = ["Witch Hunters", "Boyz 2", "Beastmen", "Sisters of Sigmar"], ["red", "Chaos", "Cult of Rats", "B"]
    assert [side_does(side, "has") for side in many] == [f"{side} have" for side in many]
    assert [side_does(side, "has") for side in one] == [f"{side} has" for side in one]


def test_a_rulesets_own_nouns_are_counted():
    nouns = ["parry", "crush", "volley", "hit", "wounds"]
    assert [count_of(2, noun) for noun in nouns] == ["2 parries", "2 crushes", "2 volleys", "2 hits", "2 wounds"]
