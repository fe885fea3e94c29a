"""The keys of a Coreheim ruleset for magic, psychology and reminders."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from companion.rulebook.schema import Fault, Section, about, unlisted, whole
from companion.rulebook.values import RollRange, Trait
from companion.text import keyword, title

Inches = Annotated[float, Meta(ge=0, le=1000)]
Occasion = Literal["charge", "move", "shoot", "fight", "out", "battle"]
# self: the caster. friend, enemy: those who are named. missile: an enemy, chosen as for a shot.
# template: whoever is under it. friends, enemies, everyone: those within its range.
Aim = Literal["self", "friend", "enemy", "missile", "template", "friends", "enemies", "everyone"]


class Lore(Section, kw_only=True):
    prayers: Annotated[bool, about("Its spells are prayers, which nothing that helps or blocks spells touches")] = False


class OnWound(Section, kw_only=True):
    mark: Annotated[str, about("A condition for the wounded warrior")] = ""
    caster: Annotated[str, about("A condition for the caster")] = ""
    note: Annotated[str, about("What the log says after the wounded warrior's name")] = ""
    panic: Annotated[bool, about("The wounded warrior owes a panic test")] = False
    only: Annotated[list[str], about("The only traits or profiles that this happens to")] = []
    spares: Annotated[list[str], about("Traits or profiles that this doesn't happen to")] = []


class Boost(Section, kw_only=True):
    difficulty: Annotated[int, whole(1, 99, "What the boosted spell needs on a d12")]
    attacks: Annotated[int, whole(1, 20, "In place of the plain spell's")] | None = None
    needs: Annotated[int, whole(1, 99, "In place of the plain spell's")] | None = None
    splash: Annotated[Inches, about("In place of the plain spell's")] | None = None
    traits: Annotated[list[Trait], about("In place of the plain spell's")] | None = None
    only: Annotated[list[str], about("In place of the plain spell's")] | None = None
    on_wound: Annotated[OnWound, about("In place of the plain spell's")] | None = None


class Spell(Section, kw_only=True):
    name: Annotated[str, about("The name on screen; the key if left out")] = ""
    lore: Annotated[str, about("Its key in lores")]
    text: Annotated[str, about("What it does, in a few words")] = ""
    difficulty: Annotated[int, whole(0, 99, "What casting it needs on a d12; 0 for one that is never cast")] = 0
    boosted: Annotated[Boost, about("Its stronger form")] | None = None
    once: Annotated[bool, about("A caster succeeds with it once in a battle")] = False

    at: Annotated[Aim, about("Whom it is cast at; friends, enemies and everyone are those within its range")] = "self"
    range: Annotated[Inches, about("How far it reaches")] = 0
    targets: Annotated[int, whole(1, 20, "The most warriors that can be named")] = 1
    forks: Annotated[bool, about("Its further targets may be friends")] = False
    splash: Annotated[Inches, about("It also falls on everyone this near the target")] = 0
    only: Annotated[list[str], about("The only traits or profiles that it works on")] = []
    spares: Annotated[list[str], about("Traits or profiles that it doesn't work on")] = []
    alone: Annotated[list[str], about("Traits or profiles that must be its only target")] = []
    unengaged: Annotated[bool, about("It doesn't work on a warrior in close combat")] = False
    resisted_by: Annotated[Literal["ld", "i"], about("A test that the target passes to escape it")] | None = None
    backfires: (
        Annotated[RollRange, about("The faces of a further d12 on which it wounds the caster instead")] | None
    ) = None

    attacks: Annotated[int, whole(0, 20, "Attack dice at each target")] = 0
    needs: Annotated[int, whole(0, 99, "What they need on a d12; 0 to hit without a roll")] = 0
    bonus: Annotated[dict[str, int], about("Added to them against a trait or profile; the highest counts")] = {}
    ap: Annotated[int, whole(0, 20, "Armour Piercing: taken off saves")] = 0
    traits: Annotated[list[Trait], about("Its attacks' traits, as for a weapon")] = []
    saves: Annotated[bool, about("Whether its wounds can be saved")] = True
    criticals: Annotated[bool, about("Whether its hits can be critical")] = False
    on_wound: Annotated[OnWound, about("What follows from an unsaved wound")] | None = None

    does: Annotated[Literal["stun", "heal", "raise"], about("Stuns, heals a Wound, or brings back one who is out")] | (
        None
    ) = None
    mark: Annotated[str, about("A condition for each target")] = ""
    caster: Annotated[str, about("A condition for the caster")] = ""
    lasts: (
        Annotated[
            Literal["turn", "sustained"],
            about("Those end at the caster's next turn, or when it falls or casts this again; else by their own rule"),
        ]
        | None
    ) = None

    def title(self, key: str) -> str:
        return self.name or title(key).title()

    def boost(self) -> "Spell":
        """Its boosted form, or itself where it has none."""
        given = msgspec.structs.asdict(self.boosted) if self.boosted else {}
        return msgspec.structs.replace(self, **{key: value for key, value in given.items() if value is not None})


class Durations(Section, kw_only=True):
    turn: Annotated[list[str], about("Conditions that end with the current turn, whichever warband's it is")] = []
    casting: Annotated[list[str], about("Conditions that end with their bearer's next attempt at a spell")] = []


class Falling(Section, kw_only=True):
    needs: Annotated[int, whole(1, 99, "A fall is one attack that needs this, less the inches")] = 10
    least: Annotated[int, whole(1, 99, "The inches of the least fall that can hurt, and of a jump for each test")] = 2
    highest_jump: Annotated[Inches, about("Any longer jump down is a fall")] = 7


def magic_faults(
    spells: dict[str, Spell], lores: dict[str, Lore], durations: Durations, conditions: Iterable[str]
) -> Iterator[Fault]:
    for key, spell in spells.items():
        yield from unlisted(f"spells.{key}.lore", "lore", [spell.lore], lores)
        marks = [spell.mark, spell.caster]
        for on_wound in filter(None, (spell.on_wound, spell.boost().on_wound)):
            marks += [on_wound.mark, on_wound.caster]
        yield from unlisted(f"spells.{key}", "condition", {keyword(mark) for mark in marks if mark}, conditions)
        if spell.attacks and spell.at in ("self", "friend", "friends"):
            yield f"spells.{key}.at", 'an attack needs someone to strike: give "missile", for example.'
    yield from unlisted("durations", "condition", map(keyword, [*durations.turn, *durations.casting]), conditions)
