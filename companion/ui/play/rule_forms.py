"""The dialogs that make a trait or condition. What they offer comes from the game's vocabulary."""

from collections.abc import Callable, Iterator
from typing import Any, get_args

from companion.commands.traits import EFFECT_KEYS, as_written, described, own_key, read_effect, shown_name
from companion.engine.names import listed_names
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Ending, Fighter
from companion.rulebook.document import Document
from companion.rulebook.effect_checks import PLAIN_NAMES, Names
from companion.rulebook.effect_words import effect_in_words, ending_in_words, meaning, point_in_words
from companion.rulebook.effects import PENALTIES
from companion.rulebook.schema import Rules
from companion.text import keyword, shown_value, stat_title, title
from companion.ui.kit.dialog import Dialog
from companion.ui.kit.form import Field, Form
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.forms import NEW, Send, as_pairs

ALWAYS, NOBODY_YET, EVERYONE = "always", "nobody yet", "everyone"
ROLES = {"attacker": "it attacks", "target": "it is attacked"}
ENDINGS: dict[str, Ending] = {ending_in_words(each): each for each in get_args(Ending)}
LABELS = {"on": "Where", "add": "Add", "reroll": "Re-roll", "natural": "On a", "mark": "Condition", "set": "Becomes"}


def rule_items(rules: Rules[Any, Any], what: str) -> list[MenuItem]:
    glossary = rules.glossary
    items = []
    for key, rule in described(rules, what).items():
        source = glossary.trait(key) if what == "trait" else glossary.condition(key)
        items.append(
            MenuItem(key, source.name, meaning(rules, rule), "" if glossary.is_applied(source) else "reminder")
        )
    return items


def starting_points(rules: Rules[Any, Any]) -> Iterator[tuple[str, Document]]:
    """Effects to start from, with the commonest first."""

    def offers(key: str) -> Iterator[tuple[str, Document]]:
        point = rules.points[key]
        what = point_in_words(key, point)
        if any(point_in_words(other, each) == what for other, each in rules.points.items() if other != key):
            what += f" ({key.replace('-', ' ')})"
        if "add" in point.takes:
            yield f"+1 or -1 {what}", {"on": key, "add": 1}
        if "reroll" in point.takes:
            label = "Re-roll misses or 1s" if key == "hit" else f"Re-roll {what}"
            yield label, {"on": key, "reroll": "failures"}

    first: list[str] = [key for key in ("hit", "damage") if key in rules.points]
    for key in first:
        yield from offers(key)
    if rules.stat_bounds:
        yield "Change a stat", {"stat": next(iter(rules.stat_bounds)), "add": 1}
    if "hit" in first and rules.glossary.conditions:
        yield "A hit gives a condition", {"on": "hit", "mark": next(iter(rules.glossary.conditions))}
    if "hit" in first and "extra_hits" in (hit := rules.points["hit"]).takes and hit.sides:
        yield "Extra hits on some faces", {"on": "hit", "natural": hit.sides, "extra_hits": 1}
    yield "Ignore a modifier or rule", {"ignore": _ignorable(rules)[:1]}
    yield "Forbid attacking", {"on": "attack", "refuse": "it can't attack"}
    for key in rules.points:
        if key not in first:
            yield from offers(key)


def _ignorable(rules: Rules[Any, Any]) -> list[str]:
    return [*rules.vocabulary.modifiers, PENALTIES, *rules.glossary.conditions, *rules.glossary.traits]


def _occasions(rules: Rules[Any, Any], effect: Document) -> dict[str, str]:
    """What `when` can be, each with its meaning."""
    conditions = {key.replace("-", "_"): title(key).lower() for key in rules.glossary.conditions}
    offers = {ALWAYS: "←→ offers more, or type your own, such as distance <= 6."}
    if effect.get("stat"):
        offers["bearer.damage > 0"] = "It is wounded"
        offers |= {f"bearer.{name}": f"It is {words}" for name, words in conditions.items()}
    elif effect.get("on") == "test":
        tests = {stat: f"It tests {stat_title(stat)}" for stat in rules.stat_bounds} | rules.vocabulary.tests
        offers |= {f"test.{name}": words for name, words in tests.items()}
    else:
        offers |= {name: PLAIN_NAMES[name] for name in ("ranged", "melee")}
        offers["distance > 12"] = "Beyond a distance: Backspace changes it"
        offers["ranged and distance <= 6"] = "A shot within a distance: Backspace changes it"
        if not Names(rules).fault("weapon.range"):
            offers["ranged and distance <= weapon.range / 2"] = "A shot within half range"
        offers |= rules.vocabulary.facts
        for name, words in rules.vocabulary.tracked.items():
            offers[f"attacker.{name}"] = f"The attacker: {words}"
            offers[f"not attacker.{name}"] = f"The attacker, unless: {words}"
            offers[f"target.{name}"] = f"The target: {words}"
        offers |= {"target.damage > 0": "The target is wounded", "round == 1": "In the first round"}
        offers |= {f"target.{name}": f"The target is {words}" for name, words in conditions.items()}
    return offers


def _effect_fields(rules: Rules[Any, Any], effect: Document) -> list[Field]:
    choices = {
        "stat": list(rules.stat_bounds),
        "reroll": ["failures", "ones"],
        "mark": list(rules.glossary.conditions),
        "ignore": _ignorable(rules),
    }
    point = rules.points.get(keyword(effect.get("on", "")))
    fields = []
    for name, value in effect.items():
        if name not in ("on", "when", "bearer"):
            key = EFFECT_KEYS[name]
            words = f"{point.help}. {key.meaning}." if point else f"{key.meaning}."
            if name == "stat":
                words = "←→ picks the stat."
            label = LABELS.get(name, title(name))
            fields.append(Field(name, label, shown_value(value), words, choices.get(name, key.choices)))
    occasions = _occasions(rules, effect)
    when = shown_value(effect.get("when", ALWAYS))
    fields.append(Field("when", "When", when, occasions[ALWAYS], list(occasions), occasions))
    if not effect.get("stat") and effect.get("on") != "test":
        role = effect.get("bearer", point.bearer if point else "attacker")
        fields.append(Field("bearer", "While", ROLES[role], "←→: its own attacks, or those on it.", [*ROLES.values()]))
    return fields


def _typed_effect(rules: Rules[Any, Any], start: Document, values: dict[str, str]) -> dict[str, str]:
    """The effect's keys as the form has them."""
    typed = {"on": start.get("on", "")} | {name: text for name, text in values.items() if name in EFFECT_KEYS}
    if keyword(typed["when"]) == ALWAYS:
        typed["when"] = ""
    if "bearer" in typed:
        role = {words: role for role, words in ROLES.items()}.get(typed["bearer"], typed["bearer"])
        point = rules.points.get(keyword(typed["on"]))
        usual = point.bearer if point else "attacker"
        typed["bearer"] = "" if role == usual and "bearer" not in start else role
    return {name: text for name, text in typed.items() if text}


class RuleDialogs:
    """Pick a rule, pick what it does, then fill in one form."""

    def __init__(
        self, table: Table[Any], what: str, selected: Fighter | None, send: Send, show: Callable[[Dialog], object]
    ) -> None:
        self._table, self._rules = table, table.rules
        self._what = what  # "trait" or "condition"
        self._selected = selected
        self._send, self._show = send, show

    def menu(self) -> Dialog:
        def picked(keys: list[str]) -> None:
            self._show(self.effect_menu("") if keys[0] == NEW else self._rule_menu(keys[0]))

        items = [MenuItem(NEW, f"A new {self._what}", "With an effect on the dice, or as a reminder")]
        items += self._undescribed() + rule_items(self._rules, self._what)
        return Menu(f"House rule: {self._what}", f"Make or change which {self._what}?", items, picked)

    def _undescribed(self) -> list[MenuItem]:
        """What the selected fighter bears that the rules know nothing of."""
        rules, fighter = self._rules, self._selected
        if fighter is None:
            return []
        carried = rules.glossary.of_weapon(t for each in fighter.weapons for t in rules.weapon(each).traits)
        unknown = {
            source.key: MenuItem(source.key, source.name, f"{fighter.name} has it. Give it an effect.", "reminder")
            for source in (*rules.glossary.of_fighter(fighter), *carried)
            if source.place.startswith(self._what)
            and source.key not in described(rules, self._what)
            and not rules.glossary.is_applied(source)
        }
        return list(unknown.values())

    def _rule_menu(self, key: str) -> Dialog:
        rule = described(self._rules, self._what).get(key)
        if rule is None:
            return self.effect_menu(key)
        jobs: dict[str, Callable[[], object]] = {}
        words = [effect_in_words(self._rules, effect) for effect in rule.effects]
        for number, effect in enumerate(rule.effects, 1):
            jobs[f"Change {number}: {words[number - 1]}"] = self._opener(key, as_written(effect), str(number))
        jobs["Add an effect"] = lambda: self._show(self.effect_menu(key))
        jobs["Give it to someone, or reword it"] = self._opener(key, {}, "")
        for number, text in enumerate(words, 1):
            jobs[f"Drop {number}: {text}"] = self._dropper(key, {"effect": str(number)})
        if own_key(self._table, self._what, key):
            jobs["Drop this campaign's changes to it"] = self._dropper(key, {})
        items = [MenuItem(label, label) for label in jobs]
        return Menu(shown_name(self._rules, self._what, key), "", items, lambda keys: jobs[keys[0]]())

    def _opener(self, key: str, effect: Document, number: str) -> Callable[[], object]:
        return lambda: self._show(self._form(key, effect, number))

    def _dropper(self, key: str, words: dict[str, str]) -> Callable[[], object]:
        return lambda: self._send(Call(self._what, {"id": quote(key), "drop": ""} | words))

    def effect_menu(self, key: str) -> Dialog:
        """Without a key, it is for a new rule."""
        effects: dict[str, Document] = dict(starting_points(self._rules)) | {"Nothing: it is a reminder": {}}
        items = []
        for label, effect in effects.items():
            point = self._rules.points.get(effect.get("on", ""))
            items.append(MenuItem(label, label, point.help if point else ""))
        heading = shown_name(self._rules, self._what, key) if key else f"A new {self._what}"
        return Menu(
            heading, "What does it do?", items, lambda keys: self._show(self._form(key, effects[keys[0]], "new"))
        )

    def _takers(self) -> dict[str, dict[str, str]]:
        """Whom it can be given to, with the command's words for that."""
        fighter, takers = self._selected, {}
        if fighter:
            takers[fighter.name] = {"fighters": quote(fighter.name)}
        if fighter and self._what == "trait":
            names = listed_names(self._rules, "weapon")
            takers |= {f"every {names[each.kind]}": {"weapons": quote(each.kind)} for each in fighter.weapons}
        return {NOBODY_YET: {}} | takers

    def _form(self, key: str, effect: Document, number: str) -> Dialog:
        rules, what = self._rules, self._what
        rule = described(rules, what).get(key)
        takers = self._takers()
        fields = [] if key else [Field("name", "Name", "", f"What is the {what} called? ↓ goes on.")]
        if effect:
            fields += _effect_fields(rules, effect)
        if what == "condition":
            ends = ending_in_words(rule.ends if rule else "battle")
            fields.append(Field("ends", "Lasts", ends, "←→ picks when it ends by itself.", list(ENDINGS)))
        give = [*takers, EVERYONE] if what == "trait" else list(takers)
        has_it = EVERYONE if getattr(rule, "everyone", False) else NOBODY_YET
        fields.append(Field("give", "Give to", has_it, "←→ picks who gets it now.", give))
        fields.append(Field("text", "Text", rule.text if rule else "", "Your own words for it, if you like."))

        def preview(values: dict[str, str]) -> str:
            typed = _typed_effect(rules, effect, values)
            written = {name: EFFECT_KEYS[name].read(text) for name, text in typed.items()}
            return effect_in_words(rules, read_effect(rules, written))

        def save(changes: dict[str, str]) -> None:
            values = {field.key: field.value for field in fields} | changes
            if not (key or values["name"]):
                raise InputError(f"Give the {what} a name.")
            if values["give"] not in give:
                raise InputError("Give to: pick one with ←→.")
            words = {"id": quote(key or values["name"])} | takers.get(values["give"], {})
            typed = _typed_effect(rules, effect, values) if effect else {}
            if effect:
                words["effect"] = number
                # Without a point or a stat, the command changes the old effect, so an emptied key must be named.
                typed = dict.fromkeys(effect, "") | typed
            if "text" in changes:
                typed["text"] = changes["text"]
            if "ends" in changes:
                typed["ends"] = ENDINGS.get(changes["ends"], changes["ends"])
            if (values["give"] == EVERYONE) != (has_it == EVERYONE):
                typed["everyone"] = shown_value(values["give"] == EVERYONE)
            self._send(Call(what, words | {"values": as_pairs(typed)}))

        heading = shown_name(rules, what, key) if key else f"new {what}"
        return Form(f"House rule · {heading}", fields, save, preview=preview if effect else None)
