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
from companion.games.custom.wording import words_of
from companion.model.fighter import Fighter, WeaponState
from companion.rulebook.effects import as_name
from companion.text import keyword


def due(table: Table[Rules]) -> list[Due]:
    acting = may_act(table)
    found = [each for fighter in acting for each in _in_its_turn(table, fighter)]
    for fighter in table.state.in_play():
        if not any(fighter is each for each in acting):
            found += _out_of_turn(table, fighter)
    return found


def is_worth_offering(table: Table[Rules], fighter: Fighter, command: str) -> bool:
    if command in table.rules.attacks:
        return not _has_attacked_for_free(table, fighter)
    if command == "reload" or table.rules.needs_weapon(table.rules.turn.deeds[command]):
        return any(not deeds.refusals(table, Cast(fighter, carried=each), command) for each in fighter.weapons)
    return not (_has_attacked_for_free(table, fighter) or deeds.refusals(table, Cast(fighter), command))


def _in_its_turn(table: Table[Rules], fighter: Fighter) -> Iterator[Due]:
    foes = opponents(table, fighter)
    if foes:
        yield from _attack(table, fighter, "fight", foes[0])
    elif trackers.FIGHTS.get(fighter):
        if foe := _last_foe(table, fighter):
            yield from _attack(table, fighter, "fight", foe)
    elif _has_charged(table.rules, fighter):
        yield from _attack(table, fighter, "fight", None)
    if not foes or table.rules.turn.phases:
        yield from _attack(table, fighter, "shoot", None)
    for carried in fighter.weapons:
        allowed = carried.state == "empty" and table.rules.weapon(carried).reload
        if allowed and _may(table, Cast(fighter, carried=carried), "reload"):
            yield Due(fighter, "reload", words={"weapon": carried.label})
            break
    if _has_attacked_for_free(table, fighter):
        return
    if not foes:
        yield from _charges(table, fighter)
    for key, deed in table.rules.turn.deeds.items():
        is_own = key == "move" or any(each.name == keyword(key) for each in game_at(table).ruleset_commands)
        # One that is free and always allowed, such as an order to go to ground, is no more due now than ever.
        is_timely = key == "move" or bool(deed.takes or deed.phases or deed.refuse)
        if not (is_own and is_timely) or deed.any_side:
            continue
        if may_do(table, fighter, key) and _may(table, Cast(fighter), key):
            yield Due(fighter, keyword(key))


def _out_of_turn(table: Table[Rules], fighter: Fighter) -> Iterator[Due]:
    foe, turn = _last_foe(table, fighter), table.state.turn
    if foe is None and turn and turn.phase:
        foe = next(iter(opponents(table, fighter)), None)
    if foe:
        yield from _attack(table, fighter, "fight", foe, "strikes back")
    if trackers.SHOTS.get(fighter) and table.rules.limits_weapons:
        yield from _attack(table, fighter, "shoot", None)  # its other weapons, as in overwatch


def _in_play(table: Table[Rules], key: str) -> Fighter | None:
    fighter = table.state.fighters.get(key)
    return fighter if fighter and fighter.in_play else None


def _last_foe(table: Table[Rules], fighter: Fighter) -> Fighter | None:
    return _in_play(table, trackers.FOE.get(fighter))


def _has_charged(rules: Rules, fighter: Fighter) -> bool:
    """The players take back a charge that fell short by removing the condition that it gave."""
    deed = rules.turn.deeds.get("charge")
    if deed is None or "charge" not in fighter.did:
        return False
    return all(fighter.has(keyword(result.mark)) for result in deed.then if result.mark)


def _takes_actions(rules: Rules, verb: str) -> bool:
    return verb in rules.turn.deeds and bool(rules.turn.deeds[verb].takes)


def _has_attacked_for_free(table: Table[Rules], fighter: Fighter) -> bool:
    """An attack that takes no action is the last thing in an activation: the move comes before it."""
    rules = table.rules
    made = (verb for verb, tally in trackers.ATTACKS.items() if tally.get(fighter))
    return rules.turn.order == "activations" and any(not _takes_actions(rules, verb) for verb in made)


def _may(table: Table[Rules], cast: Cast, deed: str) -> bool:
    return not table.turn.refusal(cast.attacker, deed) and not deeds.refusals(table, cast, deed)


def _charges(table: Table[Rules], fighter: Fighter) -> Iterator[Due]:
    """Close combat with an option that makes it a deed of its own."""
    for name, option in table.rules.attacks["fight"].options.items():
        if option.costs or not may_do(table, fighter, option.deed):
            continue
        foe = _last_foe(table, fighter)
        weapon = _next_weapon(table, fighter, "fight", foe, [name])
        if weapon and (words := _ticked(table, _cast(table.rules, fighter, "fight", foe, weapon, [name]), [name])):
            yield Due(fighter, "fight", foe, words, label=words_of(option.deed))


def _attack(table: Table[Rules], fighter: Fighter, verb: str, target: Fighter | None, why: str = "") -> Iterator[Due]:
    rules = table.rules
    if not trackers.ATTACKS[verb].get(fighter):
        if _next_weapon(table, fighter, verb, target, []):
            # In a free turn a fighter may well do nothing. In its own phase, or once struck, it is expected to act.
            has_phase = verb in rules.turn.deeds and bool(rules.turn.deeds[verb].phases)
            warn = has_phase or (bool(why) and not rules.attacks[verb].left_to_players)
            yield Due(fighter, verb, target, why=why, warn=warn)
    elif _takes_actions(rules, verb):
        if weapon := _next_weapon(table, fighter, verb, target, []):
            yield Due(fighter, verb, target, {"weapon": weapon.label}, why)
    elif rules.limits_weapons:
        target = target or _in_play(table, fighter.habits.get("target", ""))
        chosen = _options_that_stay(rules, fighter, verb, same_target=target is not None)
        if weapon := _next_weapon(table, fighter, verb, target, chosen):
            words = _ticked(table, _cast(rules, fighter, verb, target, weapon, chosen), chosen)
            yield Due(fighter, verb, target, words | {"weapon": weapon.label}, why)


def _options_that_stay(rules: Rules, fighter: Fighter, verb: str, same_target: bool) -> list[str]:
    """What was said for one weapon holds for the next, unless it must be paid for again or the target has gone."""
    chosen = trackers.CHOSEN.get(fighter).split()
    return [
        name
        for name, option in rules.attacks[verb].options.items()
        if name in chosen and option.most == 1 and (option.deed or (same_target and not option.costs))
    ]


def _ticked(table: Table[Rules], cast: Cast, chosen: list[str]) -> dict[str, str]:
    """Those of these options that the panel would offer, as the words of a command."""
    options = table.rules.attacks["shoot" if cast.facts["ranged"] else "fight"].options
    return {name: "" for name in chosen if Scene(table, cast).holds(options[name].when)}


def _cast(
    rules: Rules, fighter: Fighter, verb: str, target: Fighter | None, carried: WeaponState, chosen: list[str]
) -> Cast:
    options = {as_name(name): name in chosen for name in rules.attacks[verb].options}
    return Cast(fighter, target, carried, options | {"ranged": verb == "shoot", "melee": verb == "fight"})


def _next_weapon(
    table: Table[Rules], fighter: Fighter, verb: str, target: Fighter | None, chosen: list[str]
) -> WeaponState | None:
    """The first that the rules allow. Refusals that depend on the target or the distance are left to the panel."""
    rules, attack = table.rules, table.rules.attacks[verb]
    deed = attack.deed_with(chosen) or verb
    is_paid = deed != verb and trackers.ATTACKS[verb].get(fighter)  # by the weapon that went first
    if table.turn.refusal(fighter, deed, {} if is_paid else None):
        return None
    known, options = ("attacker.", "bearer.", "weapon.", "side."), set(map(as_name, attack.options))
    refusals = [each for each in attack.refuse if all(n.startswith(known) or n in options for n in each.when.names)]
    for carried in game_at(table).attacks[verb].usable(table, fighter):
        is_used = not _takes_actions(rules, verb) and trackers.USED_BY.get(carried) >= fighter.carrying(carried)
        if carried.state != "ready" or is_used:
            continue
        cast = _cast(rules, fighter, verb, target, carried, chosen)
        if not (
            deeds.refusals(table, cast, deed) or (refusals and any(refusals_that_hold(Scene(table, cast), refusals)))
        ):
            return carried
    return None
