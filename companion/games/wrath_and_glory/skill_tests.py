"""`test`: any attribute or skill, with its odds first. It may be opposed, helped, Medicae or a psychic power."""

from dataclasses import dataclass

from companion.asks import Procedure, ask_number, pick_by_key, pick_fighter, pick_one
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.kinds import Flag, OneOf, Scope, Whole
from companion.engine.names import FighterName
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory import harm
from companion.games.wrath_and_glory.actions import act, barred
from companion.games.wrath_and_glory.icon_tests import (
    IconTest,
    TakenTest,
    announce,
    odds_in_words,
    plan_test,
    take_test,
)
from companion.games.wrath_and_glory.icons import PSYCHIC_MODE, WRATH_DICE_BY_MODE, modifier
from companion.games.wrath_and_glory.recovery import pick_patient
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skills import FIRST_TESTED, Skill
from companion.games.wrath_and_glory.spending import note_denial, perils, perils_in_words
from companion.games.wrath_and_glory.stats import SKILLS
from companion.model.fighter import Fighter
from companion.model.log import Entry
from companion.rulebook.effects import as_name
from companion.text import stat_title

HIGHEST_DN = 99
MEDICAE, PSYCHIC = "medicae", "psychic_mastery"
FREE = "free"
DIGITS = "123456789"


@dataclass(eq=False, repr=False)
class _Declared:
    test: IconTest
    action: str  # its kind, or FREE
    patient: Fighter | None


def _actions(scope: Scope) -> list[str]:
    return [*scope.table.rules.turn.actions, FREE]


@command(
    "test",
    "Test an attribute or a skill, against a DN or an opponent",
    FIGHTER,
    Param("stat", Skill(), "Test what?"),
    optional("dn", Whole(0, HIGHEST_DN), "The DN"),
    named("mod", Whole(-99, 99), "Extra dice"),
    named("wrath", Flag(), "Re-roll the failures, for 1 Wrath"),
    named("ruin", Flag(), "Re-roll a threat's failures, for 1 Ruin"),
    named("glory", Whole(0, 99), "Glory to spend on dice"),
    named("shift-glory", Flag(), "Shift a spare 6 for Glory"),
    named("vs", FighterName(), "Who opposes it"),
    named("vs-stat", Skill(), "What the opponent rolls; the same if left out"),
    named("vs-mod", Whole(-99, 99), "Extra dice for the opponent"),
    named("help", FighterName(), "Who adds its own rating as dice"),
    named("patient", FighterName(), "Whom Medicae heals"),
    named("mode", PSYCHIC_MODE, "More Wrath dice for a psychic power"),
    named("targets", Whole(1, 99), "How many targets a psychic power has"),
    named("action", OneOf(_actions, "action"), "What it costs in a battle"),
    family="Table",
)
def test_command(
    table: Table[Rules],
    fighter: Fighter,
    stat: str,
    dn: int | None = None,
    mod: int = 0,
    wrath: bool = False,
    ruin: bool = False,
    glory: int = 0,
    shift_glory: bool | None = None,
    vs: Fighter | None = None,
    vs_stat: str | None = None,
    vs_mod: int = 0,
    help: Fighter | None = None,
    patient: Fighter | None = None,
    mode: str | None = None,
    targets: int = 1,
    action: str | None = None,
) -> Procedure[Result]:
    rules = table.rules
    heading = table.log.title(f"{fighter.does('tests')} {stat_title(stat)}")
    _check_words(
        fighter, stat, dn, vs, help, patient, psychic=bool(mode) or targets > 1, opposed=bool(vs_stat or vs_mod)
    )
    test = IconTest(fighter, stat, bonus=mod, glory=glory, reroll=wrath or ruin, shift_glory=shift_glory, helper=help)
    test.opponent = IconTest(vs, vs_stat or stat, bonus=vs_mod) if vs else None
    test.more_wrath_dice = WRATH_DICE_BY_MODE.get(mode or "", 0)
    test.more_dn = modifier(rules.numbers.extra_target_dn * (targets - 1), f"for {targets} targets", "DN")
    declared = _Declared(test, action or _usual_action(table, fighter, stat), patient)
    if stat == MEDICAE and table.attended and dn is None and not (patient or vs):
        hurt = [each for each in table.state.in_play(fighter.side) if each.damage]
        declared.patient = yield from pick_patient(table, "Heal whom?", hurt, "Nobody: just the test")
    if declared.patient:
        heading.text += f" on {declared.patient.name}"
    usual_dn = rules.settings.medicae_dn if declared.patient else rules.numbers.test_dn
    test.dn = usual_dn if dn is None else dn
    if table.attended and dn is None:
        yield from _adjust(table, declared)

    if declared.patient:
        table.forbid(table.absence(declared.patient))
        test.shifts_buy = "more healing"
    elif stat == PSYCHIC:
        test.shifts_buy = "Potency"
    if test.opponent:
        heading.text += f" against {test.opponent.fighter.name}"
    if table.in_battle and declared.action != FREE:
        yield from act(table, fighter, "test", {declared.action: 1})
    taken = yield from take_test(table, test)
    if stat == PSYCHIC:
        return _announce_power(table, heading, taken)
    if declared.patient and taken.passed:
        wounds = rules.settings.medicae_wounds + rules.settings.medicae_per_shift * taken.shifts
        harm.heal(table, declared.patient, wounds, "Medicae")
    return announce(heading, taken)


def _check_words(
    fighter: Fighter,
    stat: str,
    dn: int | None,
    vs: Fighter | None,
    helper: Fighter | None,
    patient: Fighter | None,
    psychic: bool,
    opposed: bool,
) -> None:
    if fighter is vs or fighter is helper:
        raise InputError(f"{fighter.name} can't oppose or help itself: name another fighter.")
    if vs and dn is not None:
        raise InputError("An opposed test has no DN: leave it out, or give the opponent dice with vs-mod=N.")
    if opposed and not vs:
        raise InputError("vs-stat and vs-mod are the opponent's: name it with vs=NAME.")
    if patient and stat != MEDICAE:
        raise InputError("Only Medicae has a patient: test medicae, or leave patient out.")
    if psychic and stat != PSYCHIC:
        raise InputError("mode and targets are for a psychic power: test psychic-mastery, or leave them out.")


def _usual_action(table: Table[Rules], fighter: Fighter, stat: str) -> str:
    """A skill takes the Combat Action in one's own turn, and Medicae always. Any other test is a reaction."""
    if stat not in SKILLS or stat in FIRST_TESTED or not table.rules.whole_combat:
        return FREE
    if stat != MEDICAE and table.turn.refusal(fighter, "test", {}):
        return FREE
    return next(iter(table.rules.turn.actions), FREE)


def _adjust(table: Table[Rules], declared: _Declared) -> Procedure[None]:
    """Shows the odds, and takes one key for each change until the dice are rolled."""
    test = declared.test
    while True:
        planned = plan_test(table, test)
        prompt = f"{planned.needs}: {odds_in_words(table, test, planned)}\n{planned.why}"
        prompt += "".join(f"\n✗ {refusal}" for refusal in _cost_refusals(table, declared))
        choices = {"enter": "roll", "+": "a die more", "-": "a die fewer"}
        if not test.opponent:
            choices |= {"d": f"DN: {test.dn}, or press 1-9", **dict.fromkeys(DIGITS, "")}
        if _others(table, test):
            choices["o"] = f"opposed: by {test.opponent.fighter.name}" if test.opponent else "opposed"
            choices["h"] = f"help: from {test.helper.name}" if test.helper else "help"
        if table.in_battle:
            choices["a"] = f"action: {declared.action}"
        if test.stat == PSYCHIC:
            mode = next((name for name, dice in WRATH_DICE_BY_MODE.items() if dice == test.more_wrath_dice), "bound")
            choices["m"] = f"mode: {mode}"
        key = yield from pick_by_key(prompt, choices)
        if key == "enter":
            return
        yield from _change(table, declared, key)


def _cost_refusals(table: Table[Rules], declared: _Declared) -> list[str]:
    fighter = declared.test.fighter
    if declared.action == FREE or not table.in_battle:
        return []
    timing = table.turn.refusal(fighter, "test", {declared.action: 1})
    return [*barred(table.rules, fighter, "test"), *filter(None, [timing])]


def _others(table: Table[Rules], test: IconTest) -> list[Fighter]:
    return [each for each in table.state.in_play() if each is not test.fighter]


def _change(table: Table[Rules], declared: _Declared, key: str) -> Procedure[None]:
    test = declared.test
    match key:
        case "+" | "-":
            test.bonus += int(f"{key}1")
        case "d":
            test.dn = yield from ask_number("What is the DN?", 0, HIGHEST_DN, test.dn)
        case "o" if test.opponent:
            test.opponent = None
        case "o":
            foes_first = sorted(_others(table, test), key=lambda each: each.side == test.fighter.side)
            opponent = yield from pick_fighter("Who opposes it?", foes_first)
            stats = Skill().choices(Scope(table, {"fighter": opponent}))
            stat = yield from pick_one(f"What does {opponent.name} roll?", stats, test.stat.replace("_", "-"))
            test.opponent = IconTest(opponent, as_name(stat))
        case "h" if test.helper:
            test.helper = None
        case "h":
            friends_first = sorted(_others(table, test), key=lambda each: each.side != test.fighter.side)
            test.helper = yield from pick_fighter("Who helps?", friends_first)
        case "a":
            actions = _actions(Scope(table))
            declared.action = actions[(actions.index(declared.action) + 1) % len(actions)]
        case "m":
            test.more_wrath_dice = (test.more_wrath_dice + 1) % (len(WRATH_DICE_BY_MODE) + 1)
        case _:
            test.dn = int(key)


def _announce_power(table: Table[Rules], heading: Entry, taken: TakenTest) -> Result:
    bonus = perils(table, taken.rolled)
    if taken.passed:
        note_denial(table, taken.dn, taken.shifts)
    return announce(heading, taken, complication=perils_in_words(bonus or 0)) | {"perils": bonus}
