"""Whole jobs on the 80x24 screen, using only the keys that its footer offers at that moment."""

import re

from textual import events

from companion.engine.syntax import unquote
from companion.model.letters import letters_of
from companion.ui.kit.dialog import key_name
from companion.ui.play.dice_prompt import DicePrompt
from tests.support.screen import campaign, playing

ARROWS = {"up", "down", "left", "right"}


class Counter:
    """Presses a key a second, as a player with dice in one hand does."""

    def __init__(self, player):
        self.player = player
        self.pressed = []

    async def keys(self, keys):
        for name, letter in re.findall(r"<([a-z]+)>|(.)", keys):
            key = name or letter
            footer = self.player.app.screen.draw_footer(80, 1).lines[0].text
            assert _is_offered(key, footer), f"{key!r} is not in the footer: {footer}"
            event = events.Key(key, letter or None)
            event.time = len(self.pressed)
            self.pressed.append(key)
            await self.player.app.on_event(event)

    def letter(self, name):
        return letters_of(self.player.state)[self.player[name].id]

    async def select(self, name):
        if self.selected != name:
            await self.keys("/" + self.letter(name))

    async def aim_at(self, name):
        if self.player.dialog.declared.target.name != name:
            await self.keys(self.letter(name))

    @property
    def selected(self):
        return self.player.app.screen.fighter.name

    @property
    def attacks(self):
        return [event for _, event in self.player.app.referee.store.story() if event.call][::-1]


def _is_offered(key, footer):
    names = [key_name(key)]
    if key.isdecimal():
        names.append("0-9")
    elif key.isupper():
        names.append("A-Z")
    return any(f" {name} " in footer for name in names) or (key in set("123456789") and "(or 1-9)" in footer)


async def with_real_dice(player):
    """The choice of dice is made once for the campaign, so it isn't part of any job."""
    await player.keys("d")
    return Counter(player)


WARBANDS = """
add Blade side=Wolves profile=militia weapons=sword count=4
add Bow side=Wolves profile=marksman weapons=bow count=6
add Rat side=Rats profile=clanrat weapons=dagger count=4
add Lurker side=Rats profile=clanrat weapons=dagger count=3
start first=Wolves
engage Blade-4 Rat-4
"""


async def test_a_coreheim_turn_with_real_dice_takes_at_most_80_keys_and_no_arrows():
    async with playing(campaign("coreheim", WARBANDS)) as player:
        count = await with_real_dice(player)
        await count.keys("n")
        for number in (1, 2, 3):
            await count.select(f"Blade-{number}")
            await count.keys(" " + count.letter(f"Rat-{number}") + "<enter>")
        await count.keys("n")
        for number in (2, 5):
            await count.select(f"Bow-{number}")
            await count.keys(" <enter>")
        assert [each.name for each in player.state.in_play() if "move" in each.did] == ["Bow-2", "Bow-5"]
        await count.keys("n")
        for number in range(6):
            await count.keys(" ")
            await count.aim_at(f"Lurker-{number % 3 + 1}")
            await count.keys("14<enter>2")
        await count.keys("n")
        for _ in range(8):
            await count.keys(" <enter>")
            while isinstance(player.dialog, DicePrompt):
                await count.keys("2")
        await count.keys("n")

        attacks = count.attacks
        assert [event.call.name for event in attacks] == ["shoot"] * 6 + ["fight"] * 8
        assert len({event.call.words["fighter"] for event in attacks}) == 14
        assert all(event.rolls and all(rolled.typed for rolled in event.rolls) for event in attacks)
        assert player.state.turn.side == "Rats"
        assert len(count.pressed) <= 80
        assert not ARROWS & set(count.pressed)


ARMIES = """
add Mob side=Orks profile=ork-mob weapons=shoota count=6
add Squad side=Imperium profile=tactical-squad count=3
start first=Orks
next shooting
"""
VOLLEYS = [("Squad-1", 12), ("Squad-2", 15), ("Squad-3", 18), ("Squad-2", 11), ("Squad-3", 14), ("Squad-2", 17)]


async def shooting_phase(count, firing):
    for (target, distance), keys in zip(VOLLEYS, firing, strict=True):
        await count.keys(" ")
        await count.aim_at(target)
        await count.keys(f"{distance}{keys}")
    await count.keys("n")
    assert [unquote(event.call.words["fighter"]) for event in count.attacks] == [
        f"Mob-{number}" for number in range(1, 7)
    ]
    assert count.player.state.turn.phase == "assault"


async def test_a_fluffhammer_shooting_phase_of_six_units_takes_at_most_30_keys():
    async with playing(campaign("fluffhammer", ARMIES)) as player:
        count = Counter(player)
        await shooting_phase(count, ["<enter>"] * 6)
        assert len(count.pressed) <= 30


async def test_the_same_phase_with_real_dice_takes_at_most_50_keys():
    async with playing(campaign("fluffhammer", ARMIES)) as player:
        count = await with_real_dice(player)
        await shooting_phase(count, ["=3<enter>", "=2<enter>", "=1<enter>"] * 2)
        assert [player[f"Squad-{number}"].models for number in (1, 2, 3)] == [7, 4, 7]
        assert len(count.pressed) <= 50


async def test_a_wrath_and_glory_hit_with_real_dice_takes_at_most_14_keys():
    script = (
        "add Castor side=Agents profile=tactical-marine\nadd Nob side=Orks profile=ork-nob count=2\nstart first=Agents"
    )
    async with playing(campaign("wrath-and-glory", script)) as player:
        count = await with_real_dice(player)
        await count.keys(" " + count.letter("Nob-2") + "20<enter>" + "4=7" + "2" + "<enter>" + "524" + "n")
        assert (player.dialog, player["Nob-2"].damage > 0) == (None, True)
        assert all(rolled.typed for rolled in player.last.rolls)
        assert len(count.pressed) <= 14


async def test_a_flesh_wound_shot_with_two_strays_and_real_dice_takes_at_most_11_keys():
    script = "add Vex side=red profile=trooper\nadd Foe side=blue profile=trooper count=3\nstart first=red"
    async with playing(campaign("flesh-wound", script)) as player:
        count = await with_real_dice(player)
        await count.keys(" " + count.letter("Foe-2") + "14<enter>" + "279" + count.letter("Foe-3") + "38")
        assert [rolled.faces for rolled in player.last.rolls] == [[2, 7, 9], [3], [8]]
        assert (player["Foe-2"].damage, player["Foe-3"].damage) == (2, 2)
        assert len(count.pressed) <= 11
