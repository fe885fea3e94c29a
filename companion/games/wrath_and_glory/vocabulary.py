"""What the effects of a Wrath & Glory ruleset can name."""

from pathlib import Path

from companion.rulebook.effects import NUMBER, Point, Vocabulary

SIDES = 6
SHIFTED = "shifted"
# What code applies even under the rules of the first release.
FIRST_BUILT_IN = ("npc", "blast", "flamer", "pistol", "reliable", "on-fire", "braced", "full-defence", "dying")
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
        "ed-face": Point("Added to the face of each ED", frozenset({"add"}), unit="to each ED's face"),
        "damage": Point("The damage before the ED", NUMBER | {"mark"}, unit="damage", tagged=True),
        "ap": Point("The AP, which is 0 or less", NUMBER, unit="AP", tagged=True),
        "resilience": Point("The target's Resilience, before AP", NUMBER, "target", "Resilience", tagged=True),
        "determination": Point("The target's dice for Determination", NUMBER, "target", "Determination dice"),
        "stop-mortal": Point("Set to 1, Determination works on Mortal Wounds too", SWITCH, "target"),
        "shock": Point("Shock for each Wound that is dealt", NUMBER, unit="Shock a Wound"),
        "mortal-shock": Point("Set to 1, the target takes Mortal Wounds in place of Shock", SWITCH, "target"),
        "complication": Point(
            "Mortal Wounds for the attacker on a Complication; `mark` is for the attacker too",
            NUMBER | {"mark"},
            unit="Mortal Wounds on a Complication",
            rolled=True,
        ),
        "turn-end": Point("Mortal Wounds as the bearer's turn ends", NUMBER, unit="Mortal", rolled=True),
        "action": Point("Anything that the bearer does in its turn", frozenset({"refuse"})),
    },
    facts={
        "short_range": "The shot is at short range",
        "long_range": "The shot is at long range",
        "aim": "Aim gives the shot its die",
        "braced": "The attacker is braced, or braces for this attack",
        "cover": "The target has cover: 1, or 2 for full cover",
        "targets": "How many targets are named",
        "two_weapons": "There is a weapon for each of two targets",
        "mob": "The target is a Mob",
        "called": "The size of a Called Shot, from 1 to 3",
        "charge": "It is a Charge",
        "all_out": "It is an All-Out Attack",
        "surprise": "It is a Surprise Attack",
        "supercharge": "The weapon is Supercharged",
        "sprint": "The shot is fired in a Sprint",
        "reaction": "The target reacts, for its next turn's Movement",
        "at_pinner": "The target is the one that pinned the attacker, or nobody knows who did",
        "moves": "On `action`: it moves at all",
        "runs": "On `action`: it is a Run or a Sprint",
        "aims": "On `action`: it is an Aim or a Brace",
        "recovers": "On `action`: it removes Shock, or is a remedy",
        "special": "On `action`: it is more than a walk, a crawl, a plain attack or Fall Back",
    },
    modifiers=("cover", "long-range", "wounded", "engaged", "poor-light", "size"),
    tags=(SHIFTED,),
    built_in=(*FIRST_BUILT_IN, "psychic", "reacted", "dropped-weapon", "malfunction", "stuck"),
    format_1=Path(__file__).with_name("format_1.toml"),
)
