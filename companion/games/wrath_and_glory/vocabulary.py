"""What the effects of a Wrath & Glory ruleset can name."""

from pathlib import Path

from companion.rulebook.effects import NUMBER, Point, Vocabulary

SIDES = 6
SHIFTED = "shifted"
SWITCH = frozenset({"set"})  # 1 turns it on

VOCABULARY = Vocabulary(
    points={
        "hit": Point("The dice of an attack", NUMBER | {"reroll", "mark"}, unit="dice", sides=SIDES),
        "test": Point("The dice of any other test", NUMBER | {"reroll"}, unit="dice", sides=SIDES),
        "dn": Point("The DN of an attack or a test", NUMBER, unit="DN"),
        "multi-attack": Point("The DN that further targets add; never below 0", NUMBER, unit="DN"),
        "defence": Point("The target's Defence", NUMBER, "target", "Defence"),
        "ed": Point("The Extra Damage dice", NUMBER | {"reroll"}, unit="ED", sides=SIDES),
        "brutal": Point("Set to 1, the ED score as `numbers.brutal_icons`", SWITCH),
        "damage": Point("The damage before the ED", NUMBER | {"mark"}, unit="damage", tagged=True),
        "ap": Point("The AP, which is 0 or less", NUMBER, unit="AP", tagged=True),
        "resilience": Point("The target's Resilience, before AP", NUMBER, "target", "Resilience", tagged=True),
        "determination": Point("The target's dice for Determination", NUMBER, "target", "Determination dice"),
    },
    facts={
        "short_range": "The shot is at short range",
        "long_range": "The shot is at long range",
        "aim": "Aim gives the shot its die",
        "braced": "The attacker is braced, or braces for this attack",
        "cover": "The target has cover: 1, or 2 for full cover",
        "targets": "How many targets are named",
        "mob": "The target is a Mob",
    },
    modifiers=("cover", "long-range", "wounded", "engaged"),
    tags=(SHIFTED,),
    built_in=("npc", "blast", "flamer", "pistol", "reliable", "on-fire", "braced", "full-defence", "dying"),
    format_1=Path(__file__).with_name("format_1.toml"),
)
