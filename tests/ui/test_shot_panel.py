import re
from collections import Counter
from copy import copy

import pytest

from companion.commands.registry import commands_for, keys_for
from companion.engine.attack import options_of
from companion.games import game_for
from companion.model.letters import letters_of
from companion.referee.campaigns import load_ruleset
from companion.ui.play.keymap import SCREEN_KEYS
from tests.support.screen import GAMES, campaign, demo, playing

SKIRMISH = """
add Vex side=red profile=trooper weapons=carbine,pistol,pistol,flamer,knife
add Mora side=red profile=trooper
add Grim side=blue profile=trooper health=20
add Tuck side=blue profile=trooper health=20
"""


def skirmish(more="", **options):
    return playing(campaign("flesh-wound", SKIRMISH + more), **options)


def may_be_shot(panel, target):
    declared = copy(panel.declared)
    declared.target = target
    return declared.is_legal() and not target.engaged


def shot_lines(player):
    return [entry.text for entry in player.last.entries if entry.kind == "title"]


@pytest.mark.parametrize("game", GAMES)
async def test_a_shot_at_a_new_target_takes_five_keys_and_a_repeat_takes_one(game):
    async with demo(game) as player:
        await player.keys("s")
        panel = player.dialog
        shooter, letters = panel.declared.fighter, letters_of(player.state)
        target = next(f for f in panel.declared.candidates if f not in panel.declared.targets and may_be_shot(panel, f))
        measured = panel.declared.forecast().plan.measured
        await player.keys(letters[target.id] + "11" * measured + "<enter>")
        assert player.pressed <= 5
        assert "Against the rules" not in player.text
        await player.accept_offers()
        (first,) = shot_lines(player)
        assert first.startswith(f"{shooter.does('shoots')} {target.name}")
        assert ("· 11" in first) == measured

        await player.command("finish")
        await player.keys("<tab>" * len(player.state.aftermath))
        await player.command(f'set "{target.name}" damage=0 models={target.full_models}')
        await player.command(f'set "{shooter.name}" {panel.declared.weapons[0].label}.state=ready')
        await player.click(shooter.name + " ")
        await player.keys("<escape>.")
        assert "Against the rules" not in player.text
        await player.accept_offers()
        assert shot_lines(player) == [first]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_each_demo_opens_on_a_legal_shot_beside_the_roster(game, size):
    async with demo(game, size=size) as player:
        assert all(title in player.text for title in ("Roster", "Weapons", "Dice log"))
        await player.keys("s")
        assert "Roster" in player.text
        assert re.search(r"hit +harm +out", player.text)
        assert player.dialog.declared.is_legal()


def test_a_key_means_one_command_in_every_game():
    meanings = {}
    for game in GAMES:
        rules = game_for(load_ruleset(game).document["game"])
        assert keys_for(rules).keys() <= commands_for(rules).keys()
        for name, key in (keys_for(rules) | SCREEN_KEYS).items():
            meanings.setdefault(key, set()).add(name)
    assert {key: names for key, names in meanings.items() if len(names) > 1} == {}


async def test_odds_follow_each_key_and_modes_stand_side_by_side():
    async with skirmish() as player:
        await player.keys("s1")
        assert re.search(r"RoF 3 +94%.*\n.*RoF 1 +60%", player.text)
        await player.keys("4")
        assert re.search(r"RoF 3 +88%.*\n.*RoF 1 +50%", player.text)
        assert "-1 for 14 yd at Range 12" in player.text
        await player.keys("ma")
        assert re.search(r"▶RoF 1 +75%", player.text)


async def test_the_last_target_distance_weapon_and_mode_are_filled_in():
    async with skirmish("shoot Vex Tuck carbine 17 rof=1 dice=1") as player:
        await player.keys("s<enter>")
        await player.accept_offers()
        assert shot_lines(player) == ["Vex shoots Tuck · Carbine ×1 · 17 yd"]


async def test_weapons_are_picked_paired_and_aimed_at_points():
    async with skirmish() as player:
        await player.keys("2+3<enter>")
        await player.accept_offers()
        assert "Pistol + Pistol 2" in shot_lines(player)[0]
        await player.keys("4-<enter>23<enter>")
        assert shot_lines(player)[0].startswith("Vex shoots at a point · Flamer")
        assert player["Tuck"].damage == 2
        await player.keys("5<enter>")
        assert shot_lines(player) == ["Vex fights Grim · Knife"]


async def test_a_refusal_names_its_rule_and_one_key_goes_ahead_with_what_was_typed():
    async with skirmish("start first=blue") as player:
        await player.keys("<home>sT23")
        assert "It is blue's turn" in player.text
        await player.keys("<enter>")
        assert "go ahead anyway" in player.text
        await player.keys("!")
        await player.accept_offers()
        assert shot_lines(player) == ["Vex shoots Tuck · Carbine ×3 · 23 yd"]
        assert any(entry.text.startswith("Forced") for entry in player.last.entries)


async def test_coreheim_asks_the_distance_only_after_the_shot_is_declared():
    async with demo("coreheim") as player:
        await player.keys("s")
        assert "declare, then measure" in player.text
        await player.keys("<enter>")
        assert "How far is" in player.text


async def test_amend_opens_the_last_shot_and_keeps_its_dice():
    async with skirmish("shoot Vex Grim carbine 5 dice=6,5,1") as player:
        await player.keys("Ao-1<enter><enter>")
        await player.accept_offers()
        assert (player["Grim"].damage, player.last.rolls[0].faces) == (4, [6, 5, 1])
        await player.keys("Ao*<enter>")
        assert player["Grim"].damage == 6


async def test_a_refusal_offers_the_way_round_it():
    async with demo() as player:
        await player.keys("3<enter>")
        assert "r reload" in player.text
        await player.keys("r")
        assert player.last.label == "Vex reloads Pistol"


async def test_the_cursor_moves_on_from_a_fighter_who_has_acted_and_next_says_what_it_ends():
    async with demo("farewell-to-arms") as player:
        first = player.app.screen.fighter.name
        await player.keys("s<enter>")
        await player.accept_offers()
        assert player.app.screen.fighter.name != first
        assert "n end turn" in player.text


async def test_names_that_are_cut_keep_what_tells_them_apart():
    script = 'add "Conscript of the Ninth Line" side=a count=2\n'
    script += 'add "Brother Sergeant Castor" side=a\nadd "Brother Sergeant Pollux" side=a'
    async with playing(campaign("flesh-wound", script)) as player:
        assert re.search(r"…-1 .*\n.*…-2 .*\n.*Brother …Castor .*\n.*Brother …Pollux ", player.text)


@pytest.mark.parametrize("game", GAMES)
def test_each_option_has_its_own_key_and_a_line_of_help_that_fits_80_columns(game):
    for attack in game_for(game).attacks.values():
        keyed = [option for option in options_of(attack.options) if option.key]
        keys = Counter(option.key for option in keyed)
        # Only `o` may be shared, as a menu, where help has room to wrap.
        assert [key for key, count in keys.items() if key in "wm" or (count > 1 and key != "o")] == []
        assert [option.help for option in keyed if len(option.help) > 39 and keys[option.key] == 1] == []


async def test_a_phase_opens_on_a_fighter_who_can_act_in_it():
    async with demo("coreheim") as player:
        await player.keys("nn")
        assert (player.state.turn.phase, bool(player.app.screen.fighter.engaged)) == ("combat", True)


async def test_where_the_dice_are_left_to_the_table_a_number_is_the_damage():
    script = "add Hero side=a profile=hero\nadd Foe side=b profile=machine"
    async with playing(campaign("tracker", script)) as player:
        await player.keys("s12<enter>f3<enter>")
        assert player["Foe"].damage == 15
