"""Experience, and the advances that it earns."""

from companion.asks import Procedure, pick_one
from companion.engine.command import FIGHTER, command, named
from companion.engine.kinds import OneOf, Scope
from companion.engine.table import Table
from companion.games.coreheim.campaign_schema import Advance, Stat
from companion.games.coreheim.checks import STAT_NAMES
from companion.games.coreheim.schema import D12, SIDES, Rules
from companion.games.coreheim.warriors import ADVANCES, XP, is_better, is_hero, is_leader, living, rank_of, stepped
from companion.model.campaign import Battle
from companion.model.fighter import Fighter
from companion.model.tracker import Tracker
from companion.rulebook.schema import row_for
from companion.text import count_of, keyword, title

IMPROVED = Tracker("improved", "", "lasting", "The stats that it has improved as a henchman")
_OTHER_SKILL = "other"
_MOST_AT_ONCE = 50  # a mistyped count of advances must not hold up the table


def gain(table: Table[Rules], warrior: Fighter, amount: int, why: str) -> None:
    if "animal" in warrior.traits:
        return
    before = XP.get(warrior)
    XP.set(warrior, before + amount)
    table.log.change(f"{warrior.name}: XP", before, before + amount, why)
    if earned := sum(before < step <= before + amount for step in rank_of(table, warrior).advance_at):
        ADVANCES.set(warrior, ADVANCES.get(warrior) + earned)
        table.log.effect(f"{warrior.name} earns {count_of(earned, 'advance')}")


def award(table: Table[Rules], battle: Battle) -> None:
    rules = table.rules.experience
    for warrior in table.state.by_ids(battle.fielded):
        if warrior.dead:
            continue
        kills = battle.kills.get(warrior.id, 0) * is_hero(warrior)
        shares = {
            "survived": rules.survived,
            f"put {kills} out": rules.enemy_out * kills,
            "led the winners": rules.winning_leader * (is_leader(warrior) and warrior.side == battle.winner),
        }
        gain(table, warrior, sum(shares.values()), ", ".join(why for why, amount in shares.items() if amount))


def roll_advances(table: Table[Rules], battle: Battle) -> Procedure[None]:
    for warrior in table.state.fighters.values():
        if warrior.side in battle.sides and not warrior.dead:
            for _ in range(min(ADVANCES.get(warrior), _MOST_AT_ONCE)):
                yield from _advance(table, warrior)


def _preferences(scope: Scope) -> list[str]:
    return [*STAT_NAMES, *map(keyword, scope.table.rules.skills)]


@command(
    "advance",
    "Roll an advance that a warrior has earned",
    FIGHTER,
    named("pick", OneOf(_preferences, "stat or skill"), "What to take, if the roll gives a choice"),
    key="V",
)
def advance(table: Table[Rules], fighter: Fighter, pick: str = "") -> Procedure[None]:
    table.log.title(f"{fighter.name} advances")
    table.forbid(
        f"{fighter.name} is dead." if fighter.dead else None,
        "Advances are rolled between battles." if table.in_battle else None,
        None if ADVANCES.get(fighter) else f"{fighter.name} has no advance to roll: experience earns them.",
    )
    yield from _advance(table, fighter, pick)


def _advance(table: Table[Rules], warrior: Fighter, preferred: str = "") -> Procedure[None]:
    ADVANCES.set(warrior, max(0, ADVANCES.get(warrior) - 1))
    yield from _roll_advance(table, warrior, preferred)


def _roll_advance(table: Table[Rules], warrior: Fighter, preferred: str) -> Procedure[None]:
    rows = rank_of(table, warrior).advances.values()
    if all(_obstacle(table, warrior, row_for(rows, face)) for face in D12):
        table.log.note(f"{warrior.name} can gain nothing more from an advance")
        return
    row = yield from table.roll_on(rows, SIDES, "advance", warrior)
    while obstacle := _obstacle(table, warrior, row):
        table.log.note(f"Rolled again: {obstacle}")
        row = yield from table.roll_on(rows, SIDES, "advance", warrior)
    if row.grants == "talent":
        warrior.traits.append("hero")
        IMPROVED.clear(warrior)
        table.log.effect(f"{warrior.name} becomes a hero, and rolls a hero's advance")
        yield from _roll_advance(table, warrior, preferred)
    elif row.grants == "skill":
        yield from _learn_skill(table, warrior, preferred)
    elif row.improves:
        yield from _improve(table, warrior, row, preferred)


def _obstacle(table: Table[Rules], warrior: Fighter, row: Advance) -> str | None:
    """Why this row can't be taken, if it can't."""
    if row.grants == "talent":
        heroes = sum(map(is_hero, living(table, warrior.side)))
        if is_hero(warrior):
            return "it is a hero already"
        return f"{warrior.side} has {heroes} heroes" if heroes >= table.rules.warband.most_heroes else None
    if row.grants or not row.improves or _open_stats(table, warrior, row):
        return None
    return "that can improve no further"


def _open_stats(table: Table[Rules], warrior: Fighter, row: Advance) -> list[Stat]:
    """A henchman improves each stat only once."""
    stats, used = table.rules.stats(warrior), [] if is_hero(warrior) else IMPROVED.get(warrior).split()
    fresh = (stat for stat in row.improves if stat not in used)
    return [stat for stat in fresh if is_better(stat, _improved(table, warrior, stat, row), getattr(stats, stat))]


def _improved(table: Table[Rules], warrior: Fighter, stat: Stat, row: Advance) -> int:
    value = stepped(table, warrior, stat, row.steps)
    best = table.rules.experience.best.get(stat, value)
    return best if is_better(stat, value, best) else value


def _improve(table: Table[Rules], warrior: Fighter, row: Advance, preferred: str) -> Procedure[None]:
    stats = {str(stat): stat for stat in _open_stats(table, warrior, row)}
    labels = {key: f"{STAT_NAMES[key]} to {_improved(table, warrior, stat, row)}" for key, stat in stats.items()}
    key = yield from _choose(f"What does {warrior.name} improve?", labels, preferred, next(iter(labels)))
    table.set_stat(warrior, key, _improved(table, warrior, stats[key], row), "advance")
    if not is_hero(warrior):
        IMPROVED.set(warrior, f"{IMPROVED.get(warrior)} {key}".strip())


def _learn_skill(table: Table[Rules], warrior: Fighter, preferred: str) -> Procedure[None]:
    skills = {keyword(key): f"{title(key)}: {reminder}" for key, reminder in table.rules.skills.items()}
    labels = {key: label for key, label in skills.items() if key not in warrior.traits}
    labels[_OTHER_SKILL] = "Another skill, to write into its traits"
    key = yield from _choose(f"Which skill does {warrior.name} learn?", labels, preferred, _OTHER_SKILL)
    if key == _OTHER_SKILL:
        table.log.note(f"{warrior.name} learns a skill of its player's choice: add it to its traits")
    else:
        warrior.traits.append(key)
        table.log.effect(f"{warrior.name} learns {labels[key]}")


def _choose(prompt: str, labels: dict[str, str], preferred: str, default: str) -> Procedure[str]:
    if preferred in labels:
        return preferred
    return default if len(labels) == 1 else (yield from pick_one(prompt, labels.items(), default))
