"""Gives models the saves and special rules that their wargear and rules state plainly, and asks about the rest."""

import re
from collections.abc import Iterator

from companion.engine.army_list import Guess
from companion.games.fluffhammer.importing.special_rules import UNIT_RULES, unit_rule
from companion.games.fluffhammer.importing.squads import Extra, Member, Squad, on_foot
from companion.games.fluffhammer.schema import Rules
from companion.rulebook.values import Trait
from companion.text import fold

_ROLL = r"(?:([2-6]) ?\+{1,2}|\+([2-6]))"
_INVULNERABLE = re.compile(
    rf"{_ROLL} ?inv\w*\.?(?: sav\w+)?(?: throw)?|inv\w* sav\w+(?: throw)?(?: of| is|:)? \(?{_ROLL}\)?|([2-6])\+\+"
)
_ARMOUR = re.compile(rf"{_ROLL} armou?r save|armou?r save of {_ROLL}")
_GRANTED_RULE = re.compile(rf"\b(?:{'|'.join(UNIT_RULES.values())})\b(?: ?\([^)]*\)| [2-6]\+)?(?! rolls?)")
_GRANTS = re.compile(r"\b(confers?|gains?|grants?|gives?|provides?|has|have)\b")
_CONDITION = re.compile(
    r"\b(against|vs|versus|while|whilst|when|whenever|if|until|unless|once|only|within|during|instead|combat|long as|"
    r"phase|turn|enemy|friendly|target|no|not|cannot|never|loses?|ignores?|re-?rolls?|increas\w+|improv\w+)\b"
)
# These are no conditions here: a model is alive while it needs a save, and most saves are against shots.
_GOES_WITHOUT_SAYING = re.compile(
    r"\b(?:while|whilst|[as][so] long as)\b[^,]*\balive|against (?:all )?shooting attacks(?=$|[.,]| and)"
)
_FOR_THE_SQUAD = re.compile(r"\b(?:all|other|every)\b[^,.]* in (?:the same|their|his|her|its|the) (?:squad|unit)\b")


def apply_wargear(rules: Rules, squad: Squad) -> None:
    for extra in squad.extras:
        for member in extra.holders:
            _apply_invulnerable(extra, member)
            if not member.is_vehicle:
                _apply_armour(rules, extra, member)
        is_shared = extra.holders and _FOR_THE_SQUAD.search(fold(extra.context if extra.is_rule else extra.text))
        for member in on_foot(squad.members) if is_shared else extra.holders:
            for trait, plain in _traits(extra):
                _apply_trait(extra, member, trait, plain)


def _statements(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each match in a sentence, and whether it is free of conditions."""
    for sentence in re.split(r"(?<!inv)[.;•] ", _GOES_WITHOUT_SAYING.sub("", fold(text))):
        for found in pattern.finditer(sentence):
            # What follows a comma or an `and` is another statement.
            after = re.split(r",|\band\b|\bbut\b|\bwhich\b", sentence[found.end() :])[0]
            yield found, not _CONDITION.search(f"{sentence[: found.start()]} {after}")


def _roll(found: re.Match[str]) -> int:
    return int(next(filter(None, found.groups())))


def _apply_invulnerable(extra: Extra, member: Member) -> None:
    stated = [(_roll(found), plain) for found, plain in _statements(_INVULNERABLE, f"{extra.name}. {extra.text}")]
    plain = {roll for roll, is_plain in stated if is_plain}
    # A text with several plain saves describes several kinds of wargear.
    applies = len(plain) == 1 and extra.is_certain
    best = min(plain or {roll for roll, _ in stated}, default=7)
    extra.applied |= applies
    if best >= (member.stats["invulnerable"] or 7):
        return
    if applies:
        member.stats["invulnerable"] = best
        member.guesses = [guess for guess in member.guesses if guess.key != "invulnerable"]
        if others := {roll for roll, _ in stated} - plain:
            text = f"gets the {best}+ invulnerable save of its {extra.name}, and not its conditional {min(others)}+."
            member.guesses.append(Guess(text, "invulnerable"))
    elif plain or not extra.is_rule:
        text = f"goes without the {best}+ invulnerable save of its {extra.name}, as {_doubt(extra)}."
        member.guesses.append(Guess(text, "invulnerable"))


def _doubt(extra: Extra) -> str:
    return "it has conditions" if extra.is_certain else "not every model may have it"


def _apply_armour(rules: Rules, extra: Extra, member: Member) -> None:
    """A profile normally includes its armour, so a better one is a guess either way."""
    rolls = [_roll(found) for found, plain in _statements(_ARMOUR, extra.text) if plain]
    armour = rules.conversion.armour.get(str(rolls[0]), 0) if rolls else 0
    if armour <= member.stats["armour"] or extra.is_rule:
        return
    if extra.is_certain and extra.holders == [member]:
        member.stats["armour"], extra.applied = armour, True
        text = f"gets armour {armour} from its {extra.name}, though its profile has less."
    else:
        text = f"keeps its profile's armour, as the {extra.name} (armour {armour}) may not be every model's."
    member.guesses.append(Guess(text, "armour"))


def _traits(extra: Extra) -> list[tuple[Trait, bool]]:
    """Each with whether it is free of conditions."""
    if trait := unit_rule(extra.name):
        # Wargear lists the rules that its text mentions, whether or not it always grants them.
        stated_here = _statements(_GRANTED_RULE, extra.context)
        mentions = [plain for found, plain in stated_here if (named := unit_rule(found[0])) and named.key == trait.key]
        return [(trait, any(mentions) or not mentions)]
    if extra.is_rule:
        return []
    stated = [found for found, plain in _statements(_GRANTED_RULE, extra.text) if plain]
    granted = [unit_rule(found[0]) for found in stated if _GRANTS.search(found.string[: found.start()])]
    return [(trait, True) for trait in granted if trait]


def _apply_trait(extra: Extra, member: Member, trait: Trait, plain: bool) -> None:
    held = {each.key: each for each in map(Trait.parse, member.stats["traits"])}
    if not (plain and extra.is_certain):
        if trait.key not in held:
            member.guesses.append(Guess(f"goes without {trait}, as {_doubt(extra)}.", "traits"))
        return
    extra.applied |= bool(unit_rule(extra.name))
    if trait.key not in held or (trait.rating or 7) < (held[trait.key].rating or 7):
        others = [each for each in member.stats["traits"] if Trait.parse(each).key != trait.key]
        member.stats["traits"] = sorted([*others, str(trait)])
