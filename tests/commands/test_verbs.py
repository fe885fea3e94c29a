from companion.verbs import plural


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
