"""Seeded mixes of effects, made from whatever a game's points say that they take."""

from random import Random

import tomli_w

from companion.games import schema_for


def _effect(random, name, point):
    top = point.sides or 6
    plain = {
        "add": lambda: random.choice([-2, -1, 1, 2, *(["d2"] if point.rolled else [])]),
        "set": lambda: random.randint(2, top) if point.sides else random.randint(1, 2),
        "times": lambda: random.choice([2, "1/2"]),
        "at_least": lambda: random.randint(2, top - 1) if point.sides else 1,
        "at_most": lambda: random.randint(2, top - 1),
        "reroll": lambda: random.choice(["ones", "failures", top]),
        "keep": lambda: random.choice(["best", "worst"]),
        "result": lambda: random.choice(["pass", "fail"]),
        "dice": lambda: 2,
        "extra_hits": lambda: 1,
        "hits": lambda: random.choice([2, "d2"]),
        "tag": lambda: "lucky",
        "spread": lambda: random.choice(["unit", "outright"]),
    }
    verbs = sorted(point.takes & plain.keys())
    if not verbs:
        return None
    verb = random.choice(verbs)
    effect = {"on": name, verb: plain[verb]()}
    if "natural" in point.takes and verb in ("result", "extra_hits", "hits", "tag") and random.random() < 0.8:
        effect["natural"] = random.choice([1, top, f"{top - 1}+"])
    return effect


def mix(game, seed, points=None, count=3):
    """A house rule whose trait `mixed` has a few effects, which act when its bearer attacks."""
    random = Random(f"{game} {seed}")
    offered = {name: each for name, each in schema_for(game).VOCABULARY.points.items() if name in (points or [name])}
    offered.pop("test", None)
    effects, tagged = [], False
    while len(effects) < count:
        name = random.choice(sorted(offered))
        effect = _effect(random, name, offered[name])
        if effect is None or (effect.get("hits") == "d2" and any(each.get("hits") == "d2" for each in effects)):
            continue
        if tagged and offered[name].tagged and random.random() < 0.6:
            effect["when"] = "hit.lucky"
        tagged |= "tag" in effect
        effects.append(effect | {"bearer": "attacker"})
    return "\n" + tomli_w.dumps({"traits": {"mixed": {"effects": effects}}})
