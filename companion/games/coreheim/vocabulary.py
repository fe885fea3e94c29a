"""What the effects in a Coreheim ruleset can name."""

from pathlib import Path

from companion.rulebook.effects import NUMBER, ROLL, STEP, Point, Vocabulary
from companion.warbands import members

SIDES = 12
LISTED = members.LISTED

_REFUSE = frozenset({"refuse"})

VOCABULARY = Vocabulary(
    points={
        "attacks": Point("The number of shots or blows", NUMBER, unit="attacks"),
        "range": Point("A missile weapon's range", NUMBER, unit="range"),
        "hit": Point("The roll to hit", STEP, sides=SIDES),
        "wound": Point(
            "The roll to wound, with the setting wound_roll", STEP, "attacker", "to wound", SIDES, tagged=True
        ),
        "critical": Point("The wounds from a hit tagged critical", NUMBER, unit="critical wounds"),
        "ap": Point("The AP of a wound", NUMBER, unit="AP", tagged=True),
        "extra-ap": Point("The same again, only where there is some AP", NUMBER, unit="AP", tagged=True),
        "armour": Point("The target's save before AP; 13 for none", NUMBER, "target", "armour", tagged=True),
        "save": Point("The roll to save", STEP, "target", "to save", SIDES, tagged=True),
        "damage": Point("The Wounds lost to each unsaved wound", NUMBER | {"mark"}, rolled=True, tagged=True),
        "injury": Point("Each die of the injury roll", frozenset({"add"}), unit="to injury"),
        "put-out": Point("Going out; refused, the target is stunned", _REFUSE, "target"),
        "stun": Point("Being stunned; refused, the target is knocked down", _REFUSE, "target"),
        "knock-down": Point("Being knocked down; refused, the target stands", _REFUSE, "target"),
        "strike-order": Point("Initiative in the strike order; the lowest is first", NUMBER, unit="Initiative"),
        "move": Point("The inches of a full move", NUMBER, unit="inches"),
        "charge": Point("The inches of a charge", NUMBER, unit="inches"),
        "fall": Point("Being hurt by a fall or a jump", _REFUSE),
        "casting": Point("Trying a spell at all", _REFUSE),
        "cast": Point("The roll to cast", ROLL, unit="to cast", sides=SIDES),
        "test": Point("A test of a stat", ROLL, sides=SIDES),
    },
    facts={
        "cover": "The target has the option cover",
        "moved": "The shooter has moved",
        "elevated": "The shooter is up high",
        "near": "A visible enemy is near the shooter",
        "bow": "The weapon is a bow",
        "pistol": "The weapon is a pistol",
        "pair": "It fights with two weapons of one kind",
        "coated": "This is the one weapon that it can poison in this battle",
        "charging": "It charged in this turn",
        "first_round": "It charged or was charged in this turn",
        "trained": "The option trained: an Animal Trainer is near",
        "has_cast": "It tried a spell in this turn",
        "spell": "It is a spell or prayer, and so neither ranged nor melee",
        "prayer": "It is a prayer",
        "staff": "The caster carries a staff or club",
        "height": "The inches of a fall",
        "hated": "The target's warband, hired swords aside, is one that an injury made it hate",
        "roused": "The target is denounced, and it is a henchman of the warband that did so who earns experience",
        "target_down": "The target is knocked down or stunned",
        "target_holds.missile": "The target carries a missile weapon",
        "target_holds.pistol": "The target carries a pistol",
        "target_holds.two_handed": "The target fights with a Two-handed weapon, or with two weapons",
        "target_holds.nimble": "The target fights with a Nimble weapon",
        "target_holds.spear": "The target fights with a spear",
    },
    tracked={"listed": LISTED.help},
    tests={
        "rout": "A rout test",
        "fear": "A fear test",
        "panic": "A panic test",
        "climb": "A test to climb",
        "jump": "A test to jump down",
        "unseen": "A test to charge an enemy out of sight",
    },
    modifiers=("cover", "smoke", "moved", "unarmed", "two-weapons", "closest", "standing-first"),
    tags=("critical",),
    built_in=(
        *("leader", "hero", "animal", "quick-shot", "hidden"),
        *("assault", "single-shot", "bow", "pistol", "two-handed", "unwieldy", "unpaired", "polearm"),
    ),
    format_1=Path(__file__).with_name("format_1.toml"),
)

# Further traits and conditions that the procedures read, in a ruleset that describes them.
KEYWORDS = (
    *("fear", "stupidity", "immune-to-fear", "immune-to-panic", "immune-to-spells", "fears-elves", "lends-leadership"),
    *("strikes-last", "wizard", "priest", "casts-in-armour", "reads-scrolls", "power-scroll", "ritual-dagger"),
    *("whirlwind", "malice", "animal-trainer", "entangling", "sweeping", "nimble"),
    *("veteran", "arms-expert", "shade-fiend", "rabble-rouser", "hired-sword", "immortal", "unscarred"),
    *("no-experience", "no-objectives"),
    *("elven-wine", "shackles", "mordheim-map", "pit-fighter-manual", "tome-of-magic"),
    *("idle", "extra-move", "gleaning-eye", "haloed", "shield-of-faith"),
)
