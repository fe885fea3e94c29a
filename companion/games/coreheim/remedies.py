"""Drugs, and the skills that ease an old injury: what they do as a battle begins, and what follows it."""

from typing import cast

from companion.asks import Procedure, confirm, pick_one, roll
from companion.engine.table import Table
from companion.games.coreheim.campaign_schema import AfterEffect, Stat
from companion.games.coreheim.ranks import is_listed, stepped
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import INJURIES, has
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import keyword, title
from companion.warbands import gear

_SHADE_FIEND, _CRIMSON_SHADE = "shade-fiend", "crimson-shade"
_USED = Tracker("used-up", "", "this_battle")  # set once the battle is over: keywords, with spaces between
_NONE = "\0none"


def prepare(table: Table[Rules]) -> Procedure[None]:
    for warrior in table.state.in_play():
        if is_listed(table, warrior):
            yield from _ease_injuries(table, warrior)
            yield from _offer_shade(table, warrior)


def _ease_injuries(table: Table[Rules], warrior: Fighter) -> Procedure[None]:
    """Each skill eases one injury. An item is used up by it, so its player may keep it, as a script does."""
    own = INJURIES.get(warrior).split()
    rows = {key: row for key, row in table.rules.heroes.injuries.items() if keyword(key) in own and row.eased}
    for remedy in dict.fromkeys(remedy for row in rows.values() for remedy in row.eased_by):
        open_rows = {key: row for key, row in rows.items() if remedy in row.eased_by and not warrior.has(row.eased)}
        if not open_rows or not has(table, warrior, remedy):
            continue
        name, is_item = table.rules.glossary.trait(remedy).name, remedy in gear.carried(table, warrior)
        choices = [(key, f"{title(key)}: {row.text}") for key, row in open_rows.items()]
        key = choices[0][0]
        if is_item:
            choices.append((_NONE, f"None: keep the {name}"))
        if len(choices) > 1:
            prompt = f"Which injury does {warrior.name} ignore in this battle, with {name}?"
            key = yield from pick_one(prompt, choices, _NONE if is_item else key)
        if key != _NONE:
            table.mark(warrior, keyword(open_rows[key].eased), name)
            if is_item:
                gear.take(table, warrior, remedy)


def _offer_shade(table: Table[Rules], warrior: Fighter) -> Procedure[None]:
    if has(table, warrior, _SHADE_FIEND) and not has(table, warrior, _CRIMSON_SHADE):
        name = gear.item_name(table, _CRIMSON_SHADE)
        if (yield from confirm(f"Does {warrior.name} begin this battle under {name}?")):
            gear.give(table, warrior, _CRIMSON_SHADE)
            table.log.effect(f"{warrior.name} takes {name} (Shade Fiend)")


def use_up(table: Table[Rules], battle: Battle) -> None:
    """As a battle ends. A drug that does nothing to its bearer is kept."""
    for warrior in table.state.by_ids(battle.fielded):
        carried = gear.carried(table, warrior) if is_listed(table, warrior) else []
        used = [key for key in table.rules.after_effects if key in carried and has(table, warrior, keyword(key))]
        for key in used:
            gear.take(table, warrior, key)
        if used:
            _USED.set(warrior, " ".join(map(keyword, used)))
            table.log.effect(f"{warrior.name} has used up {gear.items_in_words(table, used)}")


def roll_after_effects(table: Table[Rules], battle: Battle) -> Procedure[None]:
    for warrior in table.state.by_ids(battle.fielded):
        for key, effect in table.rules.after_effects.items():
            if keyword(key) in _USED.get(warrior).split() and not warrior.dead:
                yield from _after_effect(
                    table, warrior, effect, gear.item_name(table, key), warrior.id in battle.fallen
                )


def _after_effect(table: Table[Rules], warrior: Fighter, effect: AfterEffect, name: str, fell: bool) -> Procedure[None]:
    if fell:
        for stat, steps in effect.worsens.items():
            table.set_stat(warrior, stat, stepped(table, warrior, cast(Stat, stat), -steps), name)
    if effect.risk:
        faces = yield from roll(2, 6, "for after-effects", warrior, needs=f"{effect.risk} is harmful")
        harmed = sum(faces) in effect.risk
        table.log.dice(f"{warrior.name}, after {name}", faces, f"{sum(faces)}: {'harmed' if harmed else 'no harm'}")
        if harmed and effect.condition:
            table.mark(warrior, keyword(effect.condition), table.rules.glossary.reminder(keyword(effect.condition)))
