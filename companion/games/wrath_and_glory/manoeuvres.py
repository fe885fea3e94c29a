"""Combat actions besides attacks: moving, leaving a melee, Full Defence, Pinning, Interaction, Seize and ambush."""

from collections.abc import Iterator

from companion.asks import Choice, Procedure, pick_by_key, pick_fighters
from companion.engine.command import FIGHTER, Param, Result, command, named, optional
from companion.engine.due import opponents
from companion.engine.effects import Effects
from companion.engine.kinds import Flag, ListOf, OneOf, Scope
from companion.engine.modifier import Modifier
from companion.engine.names import CarriedWeapon, FighterName, Fighters, SideName, enemies
from companion.engine.table import Table
from companion.errors import InputError, RuleRefusal
from companion.games.wrath_and_glory import ammo, glory, stances
from companion.games.wrath_and_glory.actions import act, barred, need_whole_combat, refusals_by, refuse_barred
from companion.games.wrath_and_glory.attack_limits import outside_its_melee, second_attack, unusable
from companion.games.wrath_and_glory.complications import disabled_by
from companion.games.wrath_and_glory.harm import half_up
from companion.games.wrath_and_glory.icon_tests import IconTest, announce, plan_test, take_test
from companion.games.wrath_and_glory.icons import IconDice, roll_icons
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skills import Skill, rating
from companion.games.wrath_and_glory.stances import FREE_BLOW, FULL_DEFENCE, PINNED, PRONE
from companion.model.campaign import Turn
from companion.model.fighter import Fighter, WeaponState
from companion.model.tracker import Tracker
from companion.text import listing, percent, possessive, stat_title, title

INTERACTION_SKILLS = ("athletics", "deception", "intimidation", "persuasion", "tech")
WENT_LAST = Tracker("went-last", False, "this_battle")
SEIZED = Tracker("seized", False, "this_turn")
TARGET = FighterName(enemies)


def walk(table: Table[Rules], fighter: Fighter, distance: float | None) -> Procedure[None]:
    """`move`, which has been paid for."""
    rules = table.rules
    refuse_barred(table, fighter, "move")
    speed = rules.stats(fighter).speed
    reach = half_up(speed) if fighter.has(PRONE) else speed
    if rules.whole_combat and distance is not None and distance > reach:
        table.object_to(
            f"{fighter.name} {'crawls' if fighter.has(PRONE) else 'walks'} {rules.distance(reach)} at most."
        )
    stances.move(table, fighter)
    if rules.whole_combat and table.attended and opponents(table, fighter):
        choices = {"enter": "stay in the melee", "l": "leave it: each foe has a free blow"}
        if not table.turn.refusal(fighter, "fall-back"):
            choices["f"] = "Fall Back: no free blows, for the Combat Action"
        key = yield from pick_by_key(f"{fighter.does('is')} engaged.", choices)
        if key == "f":
            table.turn.pay(fighter, "fall-back")
            table.disengage(fighter)
        elif key == "l":
            leave_melee(table, fighter)


def leave_melee(table: Table[Rules], fighter: Fighter) -> None:
    foes = [foe for foe in opponents(table, fighter) if "react" not in foe.did and not foe.fights_on]
    table.disengage(fighter)
    if foes and table.in_battle and table.rules.whole_combat:
        table.log.note(f"{listing(foe.name for foe in foes)} may strike a free blow at {fighter.name}")
        for foe in foes:
            FREE_BLOW.set(foe, fighter.id)


def end_turn(table: Table[Rules], fighter: Fighter) -> None:
    for each in table.state.fighters.values():
        FREE_BLOW.clear(each)
        WENT_LAST.set(each, each is fighter and table.rules.whole_combat)


@command("disengage", "Take a fighter out of its melee", FIGHTER, family="Combat")
def disengage(table: Table[Rules], fighter: Fighter) -> None:
    table.log.title(f"{fighter.does('disengages')}", "" if fighter.engaged else "it wasn't engaged")
    leave_melee(table, fighter)


@command("fall-back", "Leave a melee with no free blows, for the Combat Action", FIGHTER)
def fall_back(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    need_whole_combat(table.rules, "Fall Back")
    table.log.title(f"{fighter.name} Falls Back")
    table.forbid(None if fighter.engaged else f"{fighter.name} isn't engaged.")
    yield from act(table, fighter, "fall-back")
    table.disengage(fighter)


def _hurry(table: Table[Rules], fighter: Fighter, deed: str, speeds: int) -> Procedure[None]:
    rules = table.rules
    need_whole_combat(rules, "Run and Sprint")
    table.log.title(f"{fighter.name} {deed}s", f"up to {rules.distance(speeds * rules.stats(fighter).speed)}")
    table.forbid(f"{fighter.does('is')} Prone, and must stand up first." if fighter.has(PRONE) else None)
    yield from act(table, fighter, deed)
    stances.move(table, fighter)
    leave_melee(table, fighter)


@command("run", "Run, giving up the Simple Action", FIGHTER)
def run(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    return _hurry(table, fighter, "run", table.rules.numbers.run_speeds)


@command("sprint", "Sprint, for the whole turn", FIGHTER)
def sprint(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    return _hurry(table, fighter, "sprint", table.rules.numbers.sprint_speeds)


@command("defend", "Full Defence: for this whole turn or, out of turn, for the next", FIGHTER)
def defend(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    rules = table.rules
    need_whole_combat(rules, "Full Defence as an action")
    heading = table.log.title(f"{fighter.does('takes')} Full Defence")
    reflexive = table.turn.refusal(fighter, "defend", {}) is not None
    if reflexive:
        table.forbid(table.absence(fighter), stances.forfeit_refusal(table, fighter), *barred(rules, fighter, "defend"))
    else:
        yield from act(table, fighter, "defend")
    dice = IconDice(rules.stats(fighter).initiative, tuple(rules.numbers.icons))
    rolled = yield from roll_icons(table.log, dice, "Full Defence", fighter)
    gained = rules.numbers.full_defence + rolled.icons
    heading.outcome = f"+{gained} Defence"
    table.log.dice("Initiative", rolled.dice(), heading.outcome)
    table.mark(fighter, "defending", level=gained)
    if reflexive:
        table.mark(fighter, FULL_DEFENCE, "loses its next turn's actions")


def _salvo(rules: Rules, carried: WeaponState) -> int:
    salvo = rules.weapon(carried).salvo
    return salvo if isinstance(salvo, int) else 0


def can_pin(rules: Rules, fighter: Fighter, carried: WeaponState) -> bool:
    return carried.state == "ready" and _salvo(rules, carried) > 0 and not disabled_by(fighter, carried)


def _pinning_gun(table: Table[Rules], fighter: Fighter) -> Procedure[WeaponState]:
    guns = [each for each in fighter.weapons if table.rules.weapon(each).reloadable]
    if not guns:
        raise InputError(f"{fighter.does('has')} nothing to pin with: equip a ranged weapon first.")
    fitting = [each for each in guns if can_pin(table.rules, fighter, each)]
    return table.pick_weapon("Pin with which weapon?", fitting or guns[:1])


@command(
    "pin",
    "Pinning fire: BS against Resolve, which empties the weapon",
    FIGHTER,
    Param("target", ListOf(TARGET), "Pin whom? The first sets the DN, and each Shift adds another"),
    optional("weapon", CarriedWeapon(), "With which weapon?"),
    named("wrath", Flag(), "Re-roll the failures, for 1 Wrath or Ruin"),
)
def pin(
    table: Table[Rules], fighter: Fighter, target: list[Fighter], weapon: WeaponState | None = None, wrath: bool = False
) -> Procedure[Result]:
    rules = table.rules
    need_whole_combat(rules, "Pinning")
    if not target or fighter in target:
        raise InputError(f"Pinning needs a target other than {fighter.name}: name one.")
    weapon = weapon or (yield from _pinning_gun(table, fighter))
    heading = table.log.title(
        f"{fighter.does('pins')} {listing(each.name for each in target)} · {rules.weapon_name(weapon)}"
    )
    salvo = _salvo(rules, weapon)
    table.forbid(
        table.unready(fighter, weapon),
        None if salvo else f"Pinning needs Salvo 1 or more, and {table.weapon_of(fighter, weapon)} has none.",
        f"{fighter.does('is')} engaged, and can't pin." if fighter.engaged else None,
        *map(table.absence, target),
    )
    frenzy = refusals_by(Effects(rules, fighter, facts={"ranged": True}))
    table.object_to(*unusable(table, fighter, weapon), *second_attack(table, fighter), *frenzy)
    yield from act(table, fighter, "pin")
    ammo.run_empty(table, fighter, weapon, "Pinning")
    others = [each for each in table.state.in_play() if table.state.opposes(fighter, each) and each not in target]
    test = _against(fighter, "bs", target[0], "resolve", rules.stats(target[0]).resolve or 0)
    test.reroll = wrath
    test.shifts_buy = "more targets" if len(target) > 1 or (others and table.attended) else ""
    taken = yield from take_test(table, test)
    hit = target[: 1 + taken.shifts] if taken.passed else []
    if (spare := 1 + taken.shifts - len(target)) > 0 and table.attended:
        hit += yield from pick_fighters(f"Shifts pin up to {spare} more. Who else?", others, most=spare)
    pinned = []
    for each in hit:
        if immunity := table.test_effects(each).ignored_by(PINNED, "dn"):
            table.log.note(f"{each.name} can't be Pinned ({immunity})")
        else:
            stances.hold(table, fighter, each, PINNED, max(1, salvo))
            pinned.append(each.name)
    return announce(heading, taken, f"{listing(pinned) or 'nobody'} pinned")


def _against(fighter: Fighter, stat: str, target: Fighter, defence: str, dn: int) -> IconTest:
    """A test whose DN is one of the target's numbers, which the log names."""
    return IconTest(fighter, stat, dn, more_dn=[Modifier(0, f"{possessive(target.name)} {stat_title(defence)} {dn}")])


def _interaction(rules: Rules, fighter: Fighter, target: Fighter, stat: str) -> IconTest:
    skill, resolve = rating(rules, target, stat), rules.stats(target).resolve or 0
    return _against(fighter, stat, target, stat if skill > resolve else "resolve", max(skill, resolve))


class _InteractionSkill(Skill):
    """The screen lists each with its chance against the target."""

    def choices(self, scope: Scope) -> list[Choice]:
        fighter, target = scope.values.get("fighter"), scope.values.get("target")
        if fighter is None or target is None:
            return super().choices(scope)
        choices = []
        for stat in INTERACTION_SKILLS:
            plan = plan_test(scope.table, _interaction(scope.table.rules, fighter, target, stat))
            choices.append(Choice(stat, f"{stat_title(stat)}, {plan.needs}: {percent(plan.chance())}"))
        return choices


@command(
    "interact",
    "An Interaction Attack: a skill that leaves a foe Hindered or Vulnerable",
    FIGHTER,
    Param("target", TARGET, "At whom?"),
    Param("stat", _InteractionSkill(INTERACTION_SKILLS), "With which skill?"),
    Param("condition", OneOf(("vulnerable", "hindered"), "condition"), "To leave it what?"),
    named("wrath", Flag(), "Re-roll the failures, for 1 Wrath or Ruin"),
)
def interact(
    table: Table[Rules], fighter: Fighter, target: Fighter, stat: str, condition: str, wrath: bool = False
) -> Procedure[Result]:
    rules = table.rules
    need_whole_combat(rules, "Interaction Attacks")
    if fighter is target:
        raise InputError(f"{fighter.name} can't attack itself: name another target.")
    heading = table.log.title(f"{fighter.does('tries')} {stat_title(stat)} on {target.name}")
    table.forbid(table.absence(target))
    table.object_to(*outside_its_melee(table, fighter, [target]), *second_attack(table, fighter))
    yield from act(table, fighter, "interact")
    test = _interaction(rules, fighter, target, stat)
    test.reroll, test.shifts_buy = wrath, f"more {title(condition)}"
    taken = yield from take_test(table, test)
    if taken.passed:
        stances.hold(table, fighter, target, condition, 1 + taken.shifts)
    return announce(heading, taken)


def _seize_refusals(table: Table[Rules], fighter: Fighter, turn: Turn) -> Iterator[str | None]:
    fighters = table.state.fighters
    last = fighters.get(turn.active or "") or next(filter(WENT_LAST.get, fighters.values()), None)
    yield table.absence(fighter)
    if fighter.went >= turn.round or fighter.id == turn.active:
        yield f"{fighter.does('has')} already gone this round."
    if last is None or last.side != fighter.side:
        yield f"One of {fighter.side} must have just had its turn."
    elif SEIZED.get(last):
        yield f"{last.name} Seized the Initiative, and it can't be done twice running."
    yield glory.shared_point_shortage(table, fighter, "Seizing the Initiative")


def _goes_next_anyway(turn: Turn, fighter: Fighter) -> bool:
    return turn.stage == "choosing" and turn.side == fighter.side


def may_seize(table: Table[Rules], fighter: Fighter) -> bool:
    turn = table.state.turn
    return turn is not None and not _goes_next_anyway(turn, fighter) and not any(_seize_refusals(table, fighter, turn))


@command("seize", "Seize the Initiative: go straight after a friend, for 1 Glory or Ruin", FIGHTER)
def seize(table: Table[Rules], fighter: Fighter) -> Procedure[None]:
    turn = table.state.turn
    need_whole_combat(table.rules, "Seize the Initiative")
    if turn is None or turn.stage not in ("choosing", "acting"):
        raise RuleRefusal("Seize the Initiative needs a battle in which sides alternate: start one.", forceable=False)
    table.log.title(f"{fighter.does('Seizes')} the Initiative")
    table.forbid(*_seize_refusals(table, fighter, turn))
    if _goes_next_anyway(turn, fighter):
        table.object_to(f"It is already {possessive(fighter.side)} turn, so {fighter.name} can act without paying.")
    glory.pay_shared_point(table, fighter, "Seize the Initiative")
    yield from table.turn.machine.activate(fighter)
    SEIZED.set(fighter, True)


@command(
    "ambush",
    "A side is ambushed, and loses the first round",
    Param("side", SideName(), "Which side is ambushed?"),
    named("alert", Fighters(), "Who acts even so, for 1 Glory or Ruin each"),
)
def ambush(table: Table[Rules], side: str, alert: list[Fighter] | None = None) -> Procedure[None]:
    turn = table.state.turn
    if turn is None:
        raise RuleRefusal("No battle is under way: start one first.", forceable=False)
    table.log.title(f"The ambush falls on {side}")
    table.forbid(None if turn.round == 1 else "An ambush costs the first round, and that is over.")
    waiting = [each for each in table.state.in_play(side) if each.went < turn.round and each.id != turn.active]
    if strangers := [each.name for each in alert or [] if each not in waiting]:
        raise InputError(f"alert names {listing(strangers)}: name only those of {side} who have yet to go.")
    if alert is None:
        able = [each for each in waiting if not glory.shared_point_shortage(table, each, "")]
        alert = yield from pick_fighters("Who acts even so, for 1 Glory or Ruin each?", able)
    for fighter in waiting:
        if fighter in alert:
            table.forbid(glory.shared_point_shortage(table, fighter, "Acting in an ambush"))
            glory.pay_shared_point(table, fighter, f"{fighter.does('acts')}")
        else:
            fighter.went = turn.round
            fighter.did.append("ambushed")
            table.log.effect(f"{fighter.does('loses')} this round")
    table.log.note("An attack on one who is unaware takes the option surprise")


COMMANDS = (disengage, fall_back, run, sprint, defend, pin, interact, seize, ambush)
