"""What the roster and the weapons panel show."""

from companion.engine.display import RosterColumn, WeaponColumn, stat_column
from companion.engine.table import Table
from companion.games.wrath_and_glory import ammo
from companion.games.wrath_and_glory.attack_limits import throwing_reach
from companion.games.wrath_and_glory.complications import RELIABLE_USED, disabled_by
from companion.games.wrath_and_glory.dying import DYING, INJURIES, fatal_injuries
from companion.games.wrath_and_glory.glory import WRATH, is_threat, own_ruin, point_name
from companion.games.wrath_and_glory.harm import half_up, is_mob
from companion.games.wrath_and_glory.schema import Rules
from companion.games.wrath_and_glory.skills import skill_dice
from companion.games.wrath_and_glory.stances import AIMING
from companion.games.wrath_and_glory.stats import SKILLS
from companion.model.fighter import Condition, Fighter, WeaponState


def _shock(table: Table[Rules], fighter: Fighter) -> str:
    return "-" if is_mob(fighter) else f"{fighter.shock}/{table.rules.stats(fighter).max_shock}"


def _pool_column(title: str, skill: str) -> RosterColumn:
    def cell(table: Table[Rules], fighter: Fighter) -> str:
        dice, _ = skill_dice(table.rules, fighter, skill)
        return f"{dice + (half_up(fighter.models) if is_mob(fighter) else 0)}d"

    return RosterColumn(title, cell)


def _damage(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    weapon = ammo.as_loaded(table.rules, carried)
    if weapon.mortal:
        return f"{weapon.mortal} Mortal"
    strength = 0 if weapon.ranged or weapon.with_strength else table.rules.stats(fighter).strength
    return f"{weapon.damage + strength}+{weapon.ed}ED"


def _range(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    bands = table.rules.weapon(carried).range
    if isinstance(bands, list) and table.rules.is_power(table.rules.weapon(carried)):
        return f"{bands[-1]:g}"
    if isinstance(bands, list):
        return "/".join(f"{band:g}" for band in bands)
    return f"{throwing_reach(table.rules, fighter)} thrown" if bands == "thrown" else ""


def _salvo(table: Table[Rules], fighter: Fighter, carried: WeaponState) -> str:
    weapon = table.rules.weapon(carried)
    return str(weapon.salvo) if weapon.reloadable and not table.rules.is_power(weapon) else ""


ROSTER_COLUMNS = (
    RosterColumn("Shock", _shock),
    RosterColumn("Ammo", lambda _, fighter: fighter.ammo),
    stat_column("Def", "defence"),
    stat_column("Res", "resilience"),
    _pool_column("Shoot", "bs"),
    _pool_column("Fight", "ws"),
)
WEAPON_COLUMNS = (
    WeaponColumn("Dmg", _damage),
    WeaponColumn("Rng", _range),
    WeaponColumn("AP", lambda table, _, carried: ammo.as_loaded(table.rules, carried).ap or ""),
    WeaponColumn("Salvo", _salvo),
)


def badges(rules: Rules, fighter: Fighter) -> list[str]:
    words = []
    if AIMING.get(fighter):
        words.append("aiming")
    if is_mob(fighter):
        words.append("Mob")
    if points := own_ruin(rules, fighter) if is_threat(fighter) else WRATH.get(fighter):
        words.append(f"{point_name(fighter)} {points}")
    return words


def condition_label(rules: Rules, fighter: Fighter, condition: Condition) -> str:
    """Dying shows its Traumatic Injuries, and the number that kills."""
    if condition.name == DYING and fighter.fights_on:
        return f"{DYING} {INJURIES.get(fighter)}/{fatal_injuries(rules, fighter)}"
    return condition.label


def needless(rules: Rules, fighter: Fighter) -> set[str]:
    """Skills that it lacks, whatever is as usual, and the points that its badge shows."""
    stats = rules.stats(fighter)
    hidden = {name for name in (*SKILLS, "pool") if not getattr(stats, name)} | {"wrath", "ruin"}
    usual = {"size": "average", "determination": stats.toughness, "conviction": stats.willpower}
    hidden |= {name for name, value in usual.items() if getattr(stats, name) == value}
    hidden |= {"shock", "max_shock"} if is_mob(fighter) else {"models"}
    if stats.pool:
        hidden |= {"tier", "armour"}
    return hidden | {"rank"} if is_threat(fighter) else hidden


def weapon_state(fighter: Fighter, carried: WeaponState) -> str:
    fault = disabled_by(fighter, carried).removesuffix("-weapon").replace("-", " ")
    if fault and carried.state != "ready":
        return f"{fault}, {carried.state}"
    return fault or carried.state


def weapon_badge(rules: Rules, fighter: Fighter, carried: WeaponState) -> str:
    if rules.weapon(carried).single_use:
        cost = rules.numbers.throw_ammo
        return "no Ammo" if fighter.ammo < cost else f"{cost} Ammo a throw"
    if ammo.is_unloaded(carried):
        return "and empty" if carried.state == "jammed" else ""
    return ammo.type_name(rules, ammo.loaded_type(rules, carried)) if ammo.types_for(rules, carried) else ""


def weapon_notes(rules: Rules, carried: WeaponState) -> list[str]:
    glossary, notes = rules.glossary, []
    traits = [
        f"{each.name} (used)" if each.key == "reliable" and RELIABLE_USED.get(carried) else glossary.label(each)
        for each in glossary.of_weapon(ammo.as_loaded(rules, carried).traits)
    ]
    if traits:
        notes.append(", ".join(traits))
    key = ammo.loaded_type(rules, carried)
    if special := rules.ammo_types.get(key):
        notes.append(f"{ammo.type_name(rules, key)}: {ammo.type_effects(special)}")
    return notes
