"""The GM's evening: the session, its pools, encounters prepared beforehand, and the rests between them."""

from companion.asks import Choice, Procedure, confirm, pick_one
from companion.engine.command import FIGHTER, Param, command, named, optional
from companion.engine.kinds import Name, OneOf, Scope, Whole
from companion.engine.names import FighterName, Fighters, anyone
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory import dying, glory, harm
from companion.games.wrath_and_glory.glory import GLORY, RUIN
from companion.games.wrath_and_glory.recovery import pick_patient
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skills import skill_dice
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.text import count_of, fold, listing, title

ENCOUNTER = Tracker("encounter", "", "lasting")  # the one that it waits on the bench for


@command("session", "Begin an evening: hand out Wrath, and reset Glory and Ruin")
def session(table: Table[Rules]) -> None:
    table.log.title(f"Session {len(table.state.sessions) + 1} begins")
    glory.begin_session(table)


@command(
    "spend",
    "Spend Glory or Ruin",
    Param("pool", OneOf((GLORY, RUIN), "pool"), "Spend which?"),
    optional("amount", Whole(1, 999), "How many points to spend?", prompted=True),
    named("by", FighterName(), "The threat whose own Ruin goes first"),
)
def spend(table: Table[Rules], pool: str, amount: int = 1, by: Fighter | None = None) -> Procedure[None]:
    if by and (pool != RUIN or not glory.is_threat(by)):
        raise InputError("by names a threat that spends its own Ruin: leave it out.")
    if pool == RUIN and by is None:
        holders = [each for each in table.state.in_play() if glory.own_ruin(table.rules, each)]
        if holders:
            choices = [(each.id, f"{each.name}'s own ({glory.own_ruin(table.rules, each)})") for each in holders]
            by = table.state.fighters.get((yield from pick_one("Whose Ruin?", [("", "The GM's"), *choices], "")))
    held = glory.points_left(table, by) if by else glory.held(table, pool)
    table.log.title(f"{amount} {title(pool)} is spent")
    table.forbid(f"There is only {held} {title(pool)} to spend." if amount > held else None)
    if by:
        glory.pay_ruin(table, by, amount, "")
    else:
        table.set_pool(pool, held - amount)


def encounters(table: Table[Rules]) -> dict[str, list[Fighter]]:
    waiting: dict[str, list[Fighter]] = {}
    for fighter in table.state.fighters.values():
        if name := ENCOUNTER.get(fighter):
            waiting.setdefault(name, []).append(fighter)
    return waiting


class _AnyFighters(Fighters):
    def __init__(self) -> None:
        super().__init__()
        self.kind = FighterName(anyone)


@command(
    "prepare",
    "Set fighters aside as an encounter, to bring in later",
    Param("name", Name(), "What is the encounter called?"),
    Param("fighters", _AnyFighters(), "Who is in it?"),
)
def prepare(table: Table[Rules], name: str, fighters: list[Fighter]) -> None:
    if not fighters:
        raise InputError("An encounter needs someone in it: name at least one fighter.")
    name = next((known for known in encounters(table) if fold(known) == fold(name)), name)
    table.log.title(f"{name} is prepared", listing(each.name for each in fighters))
    for fighter in fighters:
        table.disengage(fighter)
        fighter.benched = True
        ENCOUNTER.set(fighter, name)


@command(
    "bring",
    "Bring a prepared encounter onto the field",
    Param(
        "encounter",
        OneOf(lambda scope: encounters(scope.table), "encounter"),
        "Which encounter?",
        without="No encounter is waiting: prepare sets one aside.",
    ),
)
def bring(table: Table[Rules], encounter: str) -> None:
    table.log.title(f"{encounter} begins")
    _bring_in(table, encounter)


def _clear_away(table: Table[Rules]) -> None:
    """The threats that are out make room on the roster."""
    fallen = [
        each for each in table.state.fighters.values() if glory.is_threat(each) and each.fielded and not each.in_play
    ]
    for fighter in fallen:
        fighter.benched = True
    if fallen:
        table.log.effect(f"Cleared away to the bench: {listing((each.name for each in fallen), most=4)}")


def _bring_in(table: Table[Rules], name: str) -> None:
    _clear_away(table)
    for fighter in encounters(table)[name]:
        ENCOUNTER.clear(fighter)
        fighter.benched = False
        table.log.effect(f"{fighter.does('takes')} the field")


def begin_battle(table: Table[Rules]) -> Procedure[None]:
    """An encounter stays on the bench until it is brought in, even where its side takes the field."""
    waiting = encounters(table)
    for fighter in (each for members in waiting.values() for each in members):
        fighter.benched = True
    if table.attended and table.rules.whole_combat:
        _clear_away(table)
    if waiting and table.attended:
        choices = [(name, f"{name}: {listing((each.name for each in waiting[name]), most=4)}") for name in waiting]
        usual = next(iter(waiting)) if len(table.state.sides_in_play()) < 2 else ""
        if name := (yield from pick_one("Bring in an encounter?", [*choices, ("", "None")], usual)):
            _bring_in(table, name)
    prompt = "Begin this evening's session? It hands out Wrath, and resets Glory and Ruin."
    if table.attended and glory.session_is_due(table) and (yield from confirm(prompt, default=True)):
        glory.begin_session(table)
    for fighter in table.state.in_play():
        if fighter.fights_on:
            dying.lie_down(table, fighter)


class _Patient(FighterName):
    def __init__(self) -> None:
        super().__init__(lambda each, _: each.in_play and each.damage > 0)

    def choices(self, scope: Scope) -> list[Choice]:
        """The medic is among them."""
        return super().choices(Scope(scope.table))


@command(
    "regroup",
    "An hour's care: a medic heals one patient by its Medicae pool",
    FIGHTER,
    Param("patient", _Patient(), "Heal whom?", without="Nobody has Wounds to heal."),
)
def regroup(table: Table[Rules], fighter: Fighter, patient: Fighter) -> None:
    table.log.title(f"{fighter.does('tends')} {patient.name}")
    table.forbid(
        "A Regroup takes an hour: finish the battle first." if table.in_battle else None,
        f"{fighter.does('is')} Dying." if fighter.fights_on else table.absence(fighter),
        table.absence(patient),
    )
    _tend(table, fighter, patient)


def _tend(table: Table[Rules], medic: Fighter, patient: Fighter) -> None:
    dice, source = skill_dice(table.rules, medic, "medicae")
    harm.heal(table, patient, dice, str(source))
    for each in table.state.in_play(medic.side):
        harm.end_scene(table, each)


def regroup_or_rest(table: Table[Rules]) -> Procedure[None]:
    """After a battle. A script, or a party with nobody to heal, takes the Respite."""
    party = [each for each in table.state.in_play() if not glory.is_threat(each) and not harm.is_mob(each)]
    able = [each for each in party if not each.fights_on]
    if table.attended and table.rules.whole_combat and able and any(each.damage for each in party):
        choices = [
            ("regroup", "Regroup: an hour, and medics heal"),
            ("respite", "Respite: all but the Dying heal"),
            ("both", "A Regroup, then a Respite"),
        ]
        length = yield from pick_one("How long do they rest?", choices, "regroup")
        if length != "respite":
            yield from _regroup_party(table, able, party)
        if length == "regroup":
            return
    yield from harm.rest_everyone(table)


def _regroup_party(table: Table[Rules], able: list[Fighter], party: list[Fighter]) -> Procedure[None]:
    """Each who has Medicae tends one patient. Where nobody has it, the one with the most dice does."""
    rules = table.rules
    able = sorted(able, key=lambda each: -skill_dice(rules, each, "medicae")[0])
    for medic in [each for each in able if rules.stats(each).medicae] or able[:1]:
        hurt = [each for each in party if each.damage and each.side == medic.side]
        prompt = f"{medic.does('heals')} {count_of(skill_dice(rules, medic, 'medicae')[0], 'Wound')}. Whose?"
        if patient := (yield from pick_patient(table, prompt, hurt, "Nobody's")):
            table.log.note(f"{medic.does('tends')} {patient.name}")
            _tend(table, medic, patient)


@command(
    "rest",
    "A Respite: clear a fighter's Wounds and Shock, or everyone's",
    optional("fighter", FighterName(anyone), "Who rests?"),
)
def rest(table: Table[Rules], fighter: Fighter | None = None) -> Procedure[None]:
    # One stray key would otherwise heal a fighter in the middle of a battle.
    if table.in_battle and table.attended and not (yield from confirm("Rest in mid-battle, clearing all harm?")):
        table.log.title("Nobody rests")
        return
    table.log.title(f"{fighter.name if fighter else 'Everyone'} rests")
    if fighter:
        table.forbid(f"{fighter.does('is')} dead." if fighter.dead else None)
        yield from harm.rest(table, fighter)
    else:
        yield from harm.rest_everyone(table)


COMMANDS = (regroup, rest, session, spend, prepare, bring)
