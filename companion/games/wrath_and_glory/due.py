"""What is still to be done in an activation."""

from collections.abc import Iterator

from companion.engine.due import Due, may_act, may_do, opponents, usual_due_of
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.games.wrath_and_glory import glory
from companion.games.wrath_and_glory.actions import barred
from companion.games.wrath_and_glory.ammo import as_loaded
from companion.games.wrath_and_glory.complications import DROPPED, disabled_by
from companion.games.wrath_and_glory.harm import EXHAUSTED
from companion.games.wrath_and_glory.manoeuvres import can_pin, may_seize
from companion.games.wrath_and_glory.recovery import cures
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stances import FREE_BLOW, PRONE
from companion.model.fighter import Fighter

REMEDY_LABELS = {PRONE: "stand up", DROPPED: "pick up weapon", "malfunction": "mend weapon", "stuck": "free weapon"}


def due(table: Table[Rules]) -> list[Due]:
    return [*_free_blows(table), *(each for fighter in may_act(table) for each in _due_of(table, fighter))]


def is_worth_offering(table: Table[Rules], fighter: Fighter, command: str) -> bool:
    if command == "seize":
        return may_seize(table, fighter)
    rules = table.rules
    weapons = [as_loaded(rules, each) for each in fighter.weapons]
    has_gun = any(each.ranged and not rules.is_power(each) for each in weapons)
    useful = {
        "reload": any(each.state == "empty" for each in fighter.weapons),
        "aim": has_gun and not fighter.engaged and may_do(table, fighter, "shoot"),
        "brace": any(each.rating("heavy") > rules.stats(fighter).strength for each in weapons),
        "fall-back": bool(fighter.engaged),
        "pin": not fighter.engaged and any(can_pin(rules, fighter, each) for each in fighter.weapons),
        "catch-breath": fighter.shock > 0 and glory.points_left(table, fighter) > 0,
    }
    return useful.get(command, True) and (command == "fight" or not barred(rules, fighter, command))


def _free_blows(table: Table[Rules]) -> Iterator[Due]:
    for fighter in table.state.in_play():
        leaver = table.state.fighters.get(FREE_BLOW.get(fighter))
        if leaver and leaver.in_play and not fighter.fights_on:
            why = f"a free blow at {leaver.name}"
            yield Due(fighter, "fight", leaver, {"reflexive": ""}, why, warn=True, in_order=True, label="free blow")


def _due_of(table: Table[Rules], fighter: Fighter) -> Iterator[Due]:
    """First the remedies that are free or give a weapon back, then a Dying friend, the fight, and the rest."""
    open_cures = [cure for cure in cures(table.rules, fighter, fighter) if cure.is_open(table)]
    untried = {cure.condition.name: cure for cure in reversed(open_cures) if cure.deed not in fighter.did}
    free = {cure.condition.name for cure in open_cures if not cure.remedy.takes}
    remedies = {
        name: Due(
            fighter,
            "recover",
            words={"remedy": name},
            warn=name in free and name != PRONE,
            label=REMEDY_LABELS.get(name, f"recover: {cure.condition.label}"),
        )
        for name, cure in untried.items()
    }
    first = free | _disarming(table, fighter)
    yield from (each for name, each in remedies.items() if name in first)
    yield from _first_aid(table, fighter)
    yield from _fighting(table, fighter)
    yield from (each for name, each in remedies.items() if name not in first)
    if fighter.has(EXHAUSTED) and glory.points_left(table, fighter) and _may(table, fighter, "catch-breath"):
        yield Due(fighter, "catch-breath", why="is exhausted", label="catch breath")


def _disarming(table: Table[Rules], fighter: Fighter) -> set[str]:
    """The conditions that leave it no weapon for the attack that it would make."""
    guns = [each for each in fighter.weapons if table.rules.weapon(each).ranged]
    wanted = guns if guns and not fighter.engaged else [each for each in fighter.weapons if each not in guns]
    faults = {disabled_by(fighter, each) for each in wanted}
    return set() if "" in faults else faults


def _may(table: Table[Rules], fighter: Fighter, deed: str) -> bool:
    return may_do(table, fighter, deed) and not barred(table.rules, fighter, deed)


def _first_aid(table: Table[Rules], medic: Fighter) -> Iterator[Due]:
    """Medicae is open to whoever could make an Interaction Attack: both are skills that take the Combat Action."""
    patients = [each for each in table.state.in_play(medic.side) if each.fights_on and each is not medic]
    if patients and table.rules.stats(medic).medicae and _may(table, medic, "interact"):
        words = {"stat": "medicae", "patient": quote(patients[0].name)}
        yield Due(medic, "test", words=words, why=f"{patients[0].name} is Dying", label="Medicae")


def _fighting(table: Table[Rules], fighter: Fighter) -> Iterator[Due]:
    frenzy = {"all-out": ""} if fighter.has("frenzied") and table.rules.whole_combat else {}
    unarmed_at_range = not any(table.rules.weapon(each).ranged for each in fighter.weapons)
    if (frenzy or unarmed_at_range) and not opponents(table, fighter) and _may(table, fighter, "charge"):
        yield Due(fighter, "fight", words={"charge": "", **frenzy}, label="charge")
    for each in usual_due_of(table, fighter):
        if each.command == "fight":
            yield Due(fighter, "fight", each.target, frenzy)
        elif each.command == "shoot":
            if not frenzy:
                yield each
        elif each.command != "charge" and not barred(table.rules, fighter, each.command):
            yield each
