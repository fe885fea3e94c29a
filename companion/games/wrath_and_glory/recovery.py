"""Getting better and getting worse outside an attack: remedies, Shock, fear and falls."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.asks import Procedure, ask_number, pick_fighters, pick_one
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.conditions import inflict
from companion.engine.kinds import Distance, Flag, OneOf, Scope, Whole
from companion.engine.names import FighterName, Fighters
from companion.engine.table import Table
from companion.errors import InputError
from companion.games.wrath_and_glory import glory, harm
from companion.games.wrath_and_glory.actions import act, barred, need_whole_combat
from companion.games.wrath_and_glory.complications import disabled_by
from companion.games.wrath_and_glory.icon_tests import IconTest, announce, odds_in_words, plan_test, take_test
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.stances import FEAR, PINNED, TERROR
from companion.games.wrath_and_glory.tables import Remedy
from companion.model.fighter import Condition, Fighter
from companion.rulebook.effects import as_name
from companion.text import count_of, listing, stat_title, title

MOST_FALL_STEPS = 100


class Cure(NamedTuple):
    """One remedy, as one fighter would try it on one bearer."""

    key: str
    remedy: Remedy
    doer: Fighter
    bearer: Fighter
    condition: Condition

    @property
    def deed(self) -> str:
        """What `Fighter.did` remembers, so that each condition is tried once a turn."""
        return f"recover {self.condition.name} {self.bearer.id}"

    def test(self) -> IconTest:
        facts = {"level": self.condition.level, "hurt": self.bearer.damage > 0, "oneself": self.doer is self.bearer}
        dn = self.remedy.dn.whole(lambda name: int(facts[name])) if self.remedy.dn else 0
        return IconTest(self.doer, as_name(self.remedy.test), dn)

    def refusals(self, table: Table[Rules]) -> list[str]:
        """All but the turn's own."""
        reasons = [f"{self.bearer.does('is')} {name}." for name in self.remedy.unless if self.bearer.has(name)]
        if self.remedy.takes:
            reasons += barred(table.rules, self.doer, "recover")
        elif table.in_battle and self.deed in self.doer.did:
            reasons.append(f"{self.doer.does('has')} tried that this turn.")
        return reasons

    def is_open(self, table: Table[Rules]) -> bool:
        return not self.refusals(table) and not table.turn.refusal(self.doer, self.deed, self.remedy.takes)


def cures(rules: Rules, doer: Fighter, bearer: Fighter) -> Iterator[Cure]:
    for condition in bearer.conditions:
        for key, remedy in rules.remedies.items():
            if condition.name in remedy.conditions and remedy.by in ("anyone", "bearer" if doer is bearer else "ally"):
                yield Cure(key, remedy, doer, bearer, condition)


def _remedy_words(scope: Scope) -> list[str]:
    remedies = scope.table.rules.remedies
    return [*remedies, *(name for remedy in remedies.values() for name in remedy.conditions)]


@command(
    "recover",
    "Stand up, shake off a condition, or rid a friend of one",
    FIGHTER,
    optional("remedy", OneOf(_remedy_words, "remedy"), "A remedy, or the condition that it is for"),
    named("patient", FighterName(), "Whose condition it is; its own if left out"),
    named("dn", Whole(0, 99), "The DN, in place of the remedy's"),
    named("wrath", Flag(), "Re-roll the failures, for 1 Wrath or Ruin"),
)
def recover(
    table: Table[Rules],
    fighter: Fighter,
    remedy: str | None = None,
    patient: Fighter | None = None,
    dn: int | None = None,
    wrath: bool = False,
) -> Procedure[Result]:
    need_whole_combat(table.rules, "remedies")
    cure = yield from _choose_cure(table, fighter, remedy, patient)
    rule, bearer, name = cure.remedy, cure.bearer, cure.condition.name
    verb, _, rest = rule.text.partition(" ")
    about = [table.rules.weapon_name(each) for each in bearer.weapons if disabled_by(bearer, each) == name]
    if bearer is not fighter:
        about.insert(0, bearer.name)
    heading = table.log.title(" · ".join([f"{fighter.does(verb)} {rest}".strip(), *about]))
    table.forbid(*cure.refusals(table))
    yield from table.act(fighter, cure.deed, rule.takes)
    for gained in rule.gains:
        table.mark(fighter, gained)
    result: Result = {"passed": True}
    if rule.test:
        test = cure.test()
        test.dn, test.reroll = test.dn if dn is None else dn, wrath
        result = announce(heading, (yield from take_test(table, test)))
    if not result["passed"]:
        for gained in rule.failure:
            table.mark(bearer, gained, title(name), ends="turn end")
    elif not rule.failure:
        table.unmark(bearer, name)
        if name == PINNED:
            others = [each for each in table.state.in_play(bearer.side) if each.has(PINNED)]
            for each in (yield from pick_fighters("Who else is within 5 m?", others)):
                table.unmark(each, PINNED)
    return result


def _choose_cure(table: Table[Rules], doer: Fighter, word: str | None, patient: Fighter | None) -> Procedure[Cure]:
    """Those that can be tried now come first. The screen offers friends' conditions too."""
    friends = [each for each in table.state.in_play(doer.side) if each is not doer and table.attended]
    every = (
        cure for bearer in ([patient] if patient else [doer, *friends]) for cure in cures(table.rules, doer, bearer)
    )
    fitting = [cure for cure in every if word in (None, cure.key, cure.condition.name)]
    if not fitting:
        wanted = f' that fits "{word}"' if word else ""
        raise InputError(
            f"{doer.does('has')} no remedy{wanted} for {(patient or doer).name}: unmark removes any condition."
        )
    fitting = [cure for cure in fitting if cure.is_open(table)] or fitting[:1]
    if len(fitting) == 1:
        return fitting[0]
    choices = [(str(place), _in_words(table, cure)) for place, cure in enumerate(fitting)]
    return fitting[int((yield from pick_one(f"What does {doer.name} do?", choices, "0")))]


def _in_words(table: Table[Rules], cure: Cure) -> str:
    whose = "" if cure.bearer is cure.doer else f"{cure.bearer.name}, "
    parts = [f"{whose}{cure.condition.label}: {cure.remedy.text}"]
    if cure.remedy.test:
        test = cure.test()
        planned = plan_test(table, test)
        parts.append(f"{stat_title(test.stat)} DN {planned.dn}, {odds_in_words(table, test, planned)}")
    parts += [f"{title(kind)} Action" for kind in cure.remedy.takes]
    return " · ".join(parts)


@command("catch-breath", "Remove Shock, for 1 Wrath or Ruin", FIGHTER)
def catch_breath(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    rules = table.rules
    need_whole_combat(rules, "a way to remove Shock in a fight")
    table.log.title(f"{fighter.does('catches')} its breath")
    table.forbid(
        None if fighter.shock or fighter.has(harm.EXHAUSTED) else f"{fighter.does('has')} no Shock.",
        glory.point_shortage(table, fighter, "Removing Shock"),
    )
    if glory.is_threat(fighter):
        table.forbid(table.absence(fighter))
        thrown = yield from rules.numbers.ruin_shock.roll("Shock removed", fighter)
        table.log.dice(f"Shock removed ({rules.numbers.ruin_shock})", thrown.dice, str(thrown.total))
        amount, why = thrown.total, "Ruin"
    else:
        yield from act(table, fighter, "catch-breath")
        amount, why = rules.stats(fighter).rank + rules.stats(fighter).tier, "Rank + Tier"
    glory.pay_point(table, fighter, "Shock removed")
    harm.recover_shock(table, fighter, amount, why)


def pick_patient(table: Table[Rules], prompt: str, hurt: list[Fighter], nobody: str) -> Procedure[Fighter | None]:
    """The worst off come first."""
    if not hurt:
        return None
    hurt = sorted(hurt, key=lambda each: (not each.fights_on, -each.damage))
    choices = [
        (each.id, f"{each.name}, {'Dying' if each.fights_on else count_of(each.damage, 'Wound')}") for each in hurt
    ]
    key = yield from pick_one(prompt, [*choices, ("", nobody)], hurt[0].id)
    return table.state.fighters.get(key)


@command(
    "fear",
    "Test Resolve against Fear or Terror",
    Param("fighters", Fighters(), "Who must test?"),
    Param("dn", Whole(0, 99), "What is the DN?"),
    named("terror", Flag(), "It is Terror"),
    named("rating", Whole(1, 99), "The Fear rating, which sets the DN to rally"),
)
def fear(
    table: Table[Rules], fighters: list[Fighter], dn: int, terror: bool | None = None, rating: int | None = None
) -> Procedure[None]:
    need_whole_combat(table.rules, "Fear")
    if not fighters and table.attended:
        raise InputError("Fear needs someone to test: name at least one fighter.")
    table.object_to(*map(table.absence, fighters))
    name, afraid = TERROR if terror else FEAR, []
    if terror is None:
        name = yield from pick_one("Which is it?", [(FEAR, "Fear"), (TERROR, "Terror, which it must flee")], FEAR)
    heading = table.log.title(f"{title(name)}, DN {dn}")
    for fighter in fighters:
        if immunity := table.test_effects(fighter).ignored_by(name, "dn"):
            table.log.note(f"{fighter.does('is')} immune ({immunity})")
            continue
        table.log.note(f"{fighter.does('tests')} Resolve")
        if not (yield from take_test(table, IconTest(fighter, "resolve", dn))).passed:
            rating = rating or (yield from ask_number("What is the Fear rating? It sets the DN to rally.", 1, 99, 1))
            if fighter.in_play:
                inflict(table, fighter, [(name, rating, "")])
            else:  # the players have gone ahead against the rules
                table.mark(fighter, name, level=rating)
            afraid.append(fighter.name)
    heading.outcome = f"{listing(afraid) or 'nobody'} failed"


@command("fall", "Take the Mortal Wounds of a fall", FIGHTER, Param("dist", Distance(), "How far does it fall?"))
def fall(table: Table[Rules], fighter: Fighter, dist: float) -> Procedure[None]:
    numbers = table.rules.numbers
    heading = table.log.title(f"{fighter.does('falls')} {table.rules.distance(dist)}")
    steps = int(dist // numbers.fall_step)
    if steps > MOST_FALL_STEPS:
        raise InputError(f"That is over {table.rules.distance(MOST_FALL_STEPS * numbers.fall_step)}: use damage.")
    wounds = min(1, steps)
    for _ in range(steps - 1):
        thrown = yield from numbers.fall_wounds.roll("falling", fighter)
        table.log.dice(f"Falling ({numbers.fall_wounds})", thrown.dice)
        wounds += thrown.total
    heading.outcome = count_of(wounds, "Mortal Wound")
    yield from harm.suffer(table, fighter, wounds, "a fall")


COMMANDS = (recover, catch_breath, fear, fall)
