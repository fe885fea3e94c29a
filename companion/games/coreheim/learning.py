"""The skills that a warrior can learn, from an advance or from an item."""

from companion.asks import Choice, Procedure, pick_one, roll_one
from companion.engine.table import Table
from companion.games.coreheim import spell_lessons
from companion.games.coreheim.injuries import miss_battles
from companion.games.coreheim.ranks import is_listed, list_of, terms_of
from companion.games.coreheim.schema import Rules
from companion.games.coreheim.warriors import SKILL_LISTS
from companion.model.fighter import Fighter
from companion.text import keyword, listing, possessive, title
from companion.warbands import gear
from companion.warbands.members import living

_OTHER_SKILL = "other"


def choose(prompt: str, choices: list[Choice], preferred: str = "", default: str = "") -> Procedure[str]:
    """`preferred` is taken without asking, where it is on offer. Without a default, the first is that."""
    if any(choice.key == preferred for choice in choices):
        return preferred
    if len(choices) == 1:
        return choices[0].key
    return (yield from pick_one(prompt, choices, default or choices[0].key))


def skill_lists(table: Table[Rules], warrior: Fighter) -> list[str]:
    """The keys of its skill lists, and of any single skills that it may learn."""
    own_list = list_of(table, warrior.side)
    by_list = own_list.skills.get(warrior.profile, []) if own_list else []
    gained = map(keyword, SKILL_LISTS.get(warrior).replace(",", " ").split())
    return list(dict.fromkeys([*terms_of(table, warrior).skills, *by_list, *gained]))


def lesson_keys(table: Table[Rules], warrior: Fighter | None) -> list[str]:
    """All that `pick=` can name, whether or not this warrior may learn it."""
    if warrior is None or not is_listed(table, warrior):
        return list(map(keyword, table.rules.skills))
    skills = (skill for skills in table.rules.skill_lists.values() for skill in skills)
    return list(dict.fromkeys([*skills, *table.rules.spells]))


def open_skills(table: Table[Rules], warrior: Fighter) -> list[Choice]:
    """What it may still learn."""
    rules = table.rules
    if not is_listed(table, warrior):
        every = (Choice(keyword(key), title(key), reminder) for key, reminder in rules.skills.items())
        return [skill for skill in every if skill.key not in warrior.traits]
    held = {trait for each in living(table, warrior.side) for trait in each.traits}
    barred = {*warrior.traits, *held.intersection(rules.warband.one_holder)}
    homes = {skill: name for name in skill_lists(table, warrior) for skill in rules.skill_lists.get(name, [name])}
    return [_skill(table, skill, home) for skill, home in homes.items() if skill not in barred]


def _skill(table: Table[Rules], key: str, skill_list: str = "") -> Choice:
    rule, name = table.rules.glossary.traits.get(key), table.rules.glossary.trait(key).name
    return Choice(key, name, rule.text if rule else "", "" if skill_list == key else skill_list)


def learn(table: Table[Rules], warrior: Fighter, preferred: str) -> Procedure[None]:
    """One skill advance. A script that names nothing leaves the choice to its player."""
    yield from spell_lessons.choose_starting_spells(table, warrior)
    lessons = {each.key: each for each in (*open_skills(table, warrior), *spell_lessons.open_spells(table, warrior))}
    if is_listed(table, warrior) and preferred in lesson_keys(table, warrior) and preferred not in lessons:
        lists = listing(map(title, skill_lists(table, warrior)), "or") or "no list"
        table.forbid(f"{warrior.name} can't learn {title(preferred)}: it takes new skills, from {lists}.")
        lessons[preferred] = _skill(table, preferred)
    choices = [*lessons.values(), Choice(_OTHER_SKILL, "Another skill", "write it into its traits")]
    default = "" if table.attended and is_listed(table, warrior) else _OTHER_SKILL
    key = yield from choose(f"Which skill does {warrior.name} learn?", choices, preferred, default)
    if key == _OTHER_SKILL:
        table.log.note(f"{warrior.name} learns a skill of its player's choice: add it to its traits")
    elif key in table.rules.spells:
        yield from spell_lessons.take_lesson(table, warrior, key, "advance")
    else:
        _teach(table, warrior, lessons[key])


def _teach(table: Table[Rules], warrior: Fighter, skill: Choice) -> None:
    if skill.key not in warrior.traits:
        warrior.traits.append(skill.key)
    table.log.effect(f"{warrior.name} learns {skill.label}" + (f": {skill.detail}" if skill.detail else ""))


def pick_skill_lists(table: Table[Rules], hero: Fighter) -> Procedure[None]:
    """A promoted henchman picks from the lists that its warband's own heroes have."""
    rules, own_list = table.rules, list_of(table, hero.side)
    if not own_list:
        return
    natives = [key for key in own_list.warriors if rules.recruits[key].upkeep is None]
    known = {name for key in natives for name in (*rules.recruits[key].skills, *own_list.skills.get(key, []))}
    chosen = list(own_list.promoted_skills)
    for number in range(1, rules.warband.promoted_lists + 1):
        choices = [
            Choice(name, title(name), ", ".join(rules.glossary.trait(skill).name for skill in skills))
            for name, skills in rules.skill_lists.items()
            if name in known and name not in chosen
        ]
        if choices:
            prompt = f"Which is {possessive(hero.name)} skill list {number} of {rules.warband.promoted_lists}?"
            chosen.append((yield from choose(prompt, choices)))
    _open_lists(table, hero, chosen)


def _open_lists(table: Table[Rules], hero: Fighter, names: list[str]) -> None:
    if names:
        SKILL_LISTS.set(hero, " ".join([*SKILL_LISTS.get(hero).split(), *names]))
        table.log.effect(f"{hero.name} may learn {listing(map(title, names))} skills")


def study(table: Table[Rules], hero: Fighter, item: str) -> Procedure[None]:
    """A map, manual or tome is used up as a hero gets it. One that can teach it nothing is only carried."""
    lesson, name = table.rules.studies.get(item), gear.item_name(table, item)
    if not lesson:
        return
    can_read = spell_lessons.WIZARD in hero.traits or not lesson.needs or lesson.needs in skill_lists(table, hero)
    spells = spell_lessons.tome_spells(table, hero, lesson.lore) if lesson.lore and can_read else []
    if lesson.skill in hero.traits or lesson.skill_list in skill_lists(table, hero) or (lesson.lore and not spells):
        table.log.note(f"{hero.name} has nothing to learn from {name}, and only carries it")
        return
    gear.take(table, hero, item)
    table.log.effect(f"{hero.name} uses up {name}")
    if lesson.lost:
        face = yield from roll_one(6, "to study", hero, needs=f"{lesson.lost} misses a battle")
        table.log.dice(f"{hero.name}, {name}", [face], "lost in the ruins" if face in lesson.lost else "it helps")
        if face in lesson.lost:
            miss_battles(table, hero, 1)
            return
    if lesson.skill:
        _teach(table, hero, _skill(table, lesson.skill))
    if lesson.skill_list:
        _open_lists(table, hero, [lesson.skill_list])
    if spells:
        yield from spell_lessons.learn_at_random(table, hero, spells, name)
