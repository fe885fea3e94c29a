"""What is still to be done, read off the ruleset's deeds and refusals."""

from collections.abc import Iterator

from companion.engine.due import Due, may_act, may_do, opponents
from companion.engine.game import game_at
from companion.engine.table import Table
from companion.games.custom import deeds, trackers
from companion.games.custom.planning import refusals_that_hold
from companion.games.custom.reading import Cast
from companion.games.custom.scene import Scene
from companion.games.custom.schema import Rules
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.effects import as_name
from companion.text import keyword


def due(table: Table[Rules]) -> list[Due]:
    acting = may_act(table)
    found = [each for fighter in acting for each in _own(table, fighter)]
    turn = table.state.turn
    for fighter in table.state.in_play():
        foe = table.state.fighters.get(trackers.FOE.get(fighter))
        if foe is None and turn and turn.phase:
            foe = next(iter(opponents(table, fighter)), None)
        if foe and foe.in_play and not any(fighter is each for each in acting):
            found += _attack(table, fighter, "fight", foe, "strikes back")
    return found


def _own(table: Table[Rules], fighter: Fighter) -> Iterator[Due]:
    if foes := opponents(table, fighter):
        yield from _attack(table, fighter, "fight", foes[0])
    if not foes or table.rules.turn.phases:
        yield from _attack(table, fighter, "shoot", None)
    for carried in fighter.weapons:
        allowed = carried.state == "empty" and table.rules.weapon(carried).reload
        if allowed and _may(table, Cast(fighter, carried=carried), "reload"):
            yield Due(fighter, "reload", words={"weapon": carried.label})
            break
    for key, deed in table.rules.turn.deeds.items():
        is_own = key == "move" or any(each.name == keyword(key) for each in game_at(table).ruleset_commands)
        # One that is free and always allowed, such as an order to go to ground, is no more due now than ever.
        is_timely = key == "move" or bool(deed.takes or deed.phases or deed.refuse)
        if not (is_own and is_timely) or deed.any_side:
            continue
        if may_do(table, fighter, key) and _may(table, Cast(fighter), key):
            yield Due(fighter, keyword(key))


def _may(table: Table[Rules], cast: Cast, deed: str) -> bool:
    return not table.turn.refusal(cast.attacker, deed) and not deeds.refusals(table, cast, deed)


def _attack(table: Table[Rules], fighter: Fighter, verb: str, target: Fighter | None, why: str = "") -> list[Due]:
    if table.turn.refusal(fighter, verb):
        return []
    deed = table.rules.turn.deeds.get(verb)
    paid_for = bool(deed and deed.takes)
    has_attacked = trackers.SHOTS.get(fighter) if verb == "shoot" else trackers.FIGHTS.get(fighter)
    if has_attacked and not (paid_for or table.rules.limits_weapons):
        return []
    # Refusals that depend on the target are for the panel. The rest are judged with no option chosen.
    attack, known = table.rules.attacks[verb], ("attacker.", "bearer.", "weapon.", "side.")
    unchosen = dict.fromkeys(map(as_name, attack.options), 0)
    rules = [each for each in attack.refuse if all(n.startswith(known) or n in unchosen for n in each.when.names)]

    def is_left(carried: WeaponState) -> bool:
        if carried.state != "ready" or not (paid_for or trackers.USED_BY.get(carried) < fighter.carrying(carried)):
            return False
        cast = Cast(fighter, carried=carried, facts=unchosen)
        return _may(table, cast, verb) and not (rules and any(refusals_that_hold(Scene(table, cast), rules)))

    weapon = next(filter(is_left, game_at(table).attacks[verb].usable(table, fighter)), None)
    if weapon is None:
        return []
    # Only a phase of its own is a reason to expect an attack: in a free turn, a fighter may well do nothing.
    warn = bool(deed and deed.phases) and not has_attacked
    return [Due(fighter, verb, target, {"weapon": weapon.label} if has_attacked else {}, why, warn)]
