import pytest

from companion.referee.campaigns import load_ruleset


@pytest.fixture
def checked(tmp_path):
    def check(effect):
        file = tmp_path / "mine.toml"
        file.write_text(f'extends = "fluffhammer"\n[traits.mine]\neffects = [{effect}]\n', encoding="utf-8")
        return load_ruleset(str(file))

    return check


@pytest.mark.parametrize(
    ("effect", "key", "advice"),
    [
        ('{ on = "wond", add = 1 }', ".on", 'did you mean "wound"'),
        ("{ add = 1 }", ".on", "is missing"),
        ('{ on = "hit" }', "", "does nothing"),
        ('{ on = "hit", rerol = "ones" }', ".rerol", 'did you mean "reroll"'),
        ('{ on = "hit", reroll = "failure" }', ".reroll", 'did you mean "failures"'),
        ('{ on = "hit", reroll = [1, 7] }', ".reroll", "never shows 7"),
        ('{ on = "pen", reroll = "ones" }', ".reroll", "does nothing on pen"),
        ('{ on = "hit", add = 1, when = "distanse > 3" }', ".when", 'did you mean "distance"'),
        ('{ on = "hit", add = 1, when = "target.vehicel" }', ".when", 'did you mean "target.vehicle"'),
        ('{ on = "hit", add = 1, when = "target.falling-back" }', ".when", 'did you mean "target.falling_back"'),
        ('{ on = "hit", add = "models" }', ".add", 'did you mean "attacker.models"'),
        ('{ on = "hit", add = "rules.shooting.single_bonsu" }', ".add", '"rules.shooting.single_bonus"'),
        ('{ on = "hit", add = "1 / 0" }', ".add", "divides by zero"),
        ('{ on = "hit", add = "distance / (rating - rating)" }', ".add", "divides by zero"),
        ('{ on = "hit", add = "d3" }', ".add", "has dice"),
        ('{ on = "hit", natural = 6, add = 1 }', ".add", "can't depend on a natural face"),
        ('{ on = "hit", backfire = 1 }', ".backfire", "natural = 1"),
        ('{ on = "attacks", add = 1, when = "hit.rending" }', ".when", "isn't known here"),
        ('{ on = "hit", mark = "pined" }', ".mark", 'did you mean "pinned"'),
        ('{ ignore = "stelth" }', ".ignore", 'did you mean "stealth"'),
        ('{ stat = "armor", add = 1 }', ".stat", 'did you mean "armour"'),
        ('{ stat = "t", add = 1, when = "distance > 1" }', ".when", "outside attacks"),
    ],
)
def test_a_fault_names_its_key_and_the_way_out(checked, effect, key, advice):
    faults = checked(effect).faults
    assert any(f"traits.mine.effects[1]{key}: " in fault and advice in fault for fault in faults), faults


def test_a_divisor_that_can_be_zero_is_a_doubt(checked):
    ruleset = checked('{ on = "hit", add = "attacker.s / target.armour" }')
    assert not ruleset.faults
    assert "traits.mine.effects[1].add" in ruleset.doubts[0]
    assert not checked('{ on = "hit", add = "attacker.s / max(1, target.armour)" }').doubts


def test_too_many_effects_are_refused(checked):
    assert "the limit is 20" in checked('{ on = "hit", add = 1 },' * 21).faults[0]
