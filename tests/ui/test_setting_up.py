import os

from companion.referee import demos
from companion.referee.referee import Referee
from tests.support.screen import campaign, playing

ARMIES = """
add Boyz side=Orks profile=ork-mob
add Guards side=Imperium profile=guard-squad
start
finish
add Beast side=Hive profile=war-beast
"""


async def test_a_fighter_and_its_weapon_are_typed_in_from_the_book():
    async with playing(campaign("fluffhammer", ARMIES)) as player:
        await player.keys("aguard<enter>")
        assert "Side       Imperium" in player.text
        await player.keys("<down><down><down>Veterans 4 4 4 4 1 4 1")
        assert "Still to come: LD, Armour" in player.text
        await player.keys(" 8 3+")
        assert "= Veterans: WS 4, BS 4" in player.text
        await player.keys("<enter>W1<down>Zapper 18 5 2 Burst 2<enter><enter>equip<enter>zap<enter>11<enter>")
        assert "from 1 to 10" in player.text
        await player.keys("<ctrl+u>2<enter>")
        unit = player["Veterans"]
        assert (unit.side, unit.stats["armour"], unit.weapon("zapper").carriers) == ("Imperium", 5, 2)
        await player.keys("Sstrict")
        assert "‹strict ›" in player.text


async def test_the_likely_sides_are_ticked_and_the_others_fold_away(tmp_path):
    (tmp_path / "my lists").mkdir()
    (tmp_path / "my lists" / "eldar.csv").write_text("name,side\nSeer,Eldar", encoding="utf-8")
    async with playing(campaign("fluffhammer", ARMIES)) as player:
        await player.keys("b")
        assert [text in player.text for text in ("[x] Orks", "[ ] Imperium", "[x] Hive")] == [True] * 3
        assert player.text.count("Guards") == 1  # in the roster, and not in the list
        await player.keys("<enter>")
        await player.accept_offers()
        assert set(player.state.turn.sides) == {"Orks", "Hive"}
        assert "Imperium: 1 on the bench" in player.text and "Guards" not in player.text
        await player.click("on the bench")
        assert "Guards" in player.text

        await player.keys(f"I{tmp_path}/my<tab>elf<enter>")
        assert "Can't read" in player.text
        await player.keys("<backspace><tab><enter>")
        assert player["Seer"].side == "Eldar"
        await player.keys(f":import {tmp_path}/my<tab><tab>")
        assert player.dialog.editor.text == f'import "{tmp_path}/my lists{os.sep}eldar.csv" '


async def test_help_explains_its_panel_first_and_can_be_searched():
    async with playing(campaign("fluffhammer", ARMIES)) as player:
        await player.keys("<tab>?")
        assert "Pen: Taken off the target's armour" in player.text
        await player.keys("/twin misses")
        assert "Traits and conditions · Traits" in player.text and "Twin-linked" in player.text
        assert "Shred" not in player.text
        await player.keys("q")
        assert "Nothing fits" in player.text
        await player.keys("<escape><escape><escape>s?")
        assert "Odds are exact" in player.text


def test_a_demo_is_copied_again_only_when_its_copies_are_played_in_or_open():
    example = demos.example("flesh-wound")
    first = demos.demo_copy(example)
    with Referee.open(first):
        second = demos.demo_copy(example)
    assert demos.demo_copy(example) == first != second
    with Referee.open(first) as referee:
        referee.run("note mine")
    assert demos.demo_copy(example) == second
    with Referee.open(second) as referee:
        referee.run("note mine")
        referee.run("undo")
    assert demos.demo_copy(example) not in (first, second)


async def test_a_threat_that_fell_is_not_ticked_for_the_next_battle():
    script = "add Oda side=a profile=guardsman\nadd Boy side=b profile=ork-boy count=2\ndamage Boy-1 9"
    async with playing(campaign("wrath-and-glory", script)) as player:
        await player.keys("b")
        assert "[ ] Boy-1" in player.text and "[x] Boy-2" in player.text
