"""Draws the shot panel: who and what, the roll and its reasons, each mode's odds, the options, and any refusal."""

from collections.abc import Callable
from functools import partial

from companion.commands.attacks import Forecast
from companion.commands.declaration import Declaration
from companion.engine.attack import Mode, Option
from companion.engine.kinds import Flag
from companion.engine.names import ForSome
from companion.engine.syntax import unquote
from companion.errors import InputError
from companion.text import stat_title
from companion.ui.kit.line import Line, at_most, clip, clip_name, flow, paragraph, window
from companion.ui.panels.odds import OddsRow, odds_row, odds_table, plan_lines
from companion.ui.panels.reminders import reminder_lines
from companion.ui.panels.standing import health_text
from companion.ui.panels.weapons import WIDE, weapon_badge, weapon_state
from companion.ui.play.more_options import options_in_view

Press = Callable[[str], object]
MOST_MODES_SHOWN = 4


def draw_shot(
    declared: Declaration, press: Press, measures: bool, typed: str | None, problem: list[Line], width: int, height: int
) -> list[Line]:
    shot: Forecast | None
    try:
        shot = declared.forecast()
        refusals = shot.refusals
    except InputError as error:
        shot, refusals = None, [str(error)]
    head = [_target_line(declared, shot, press, measures, typed, width), _weapon_line(declared, press)]
    plan = plan_lines(shot.plan, width) if shot else []
    plan += reminder_lines(declared.table, declared.fighter, declared.weapons, declared.targets, width)
    in_view = options_in_view(declared.offered_options(shot), declared.options)
    offered = [(each, _breaks_a_rule(declared, shot, each)) for each in in_view]
    options = flow((_option(declared, each, dim, press, _brief(each)) for each, dim in offered), width)
    why_not = problem or paragraph(" ".join(f"✗ {refusal}" for refusal in refusals), width, "bad", 2)
    # The reasons for the roll come before the odds of modes that weren't chosen.
    taken = len([*head, *plan, *options[:2], *why_not[:2]]) + 1
    odds, dimmed = _modes(declared, refusals, width, max(1, min(MOST_MODES_SHOWN, height - taken)))
    if not why_not:
        why_not = at_most(paragraph(dimmed, width, "dim", 2), height - len([*head, *plan, *odds, *options]))
    if len([*head, *plan, *odds, *offered]) + max(1, len(why_not)) <= height:
        options = [_option(declared, each, dim, press, _explained(each, width)) for each, dim in offered]
    # Where room runs out, each part gives up lines down to what it can't do without.
    parts = [head, plan, odds, options, why_not]
    for part, least in ((why_not, 2), (options, 2), (plan, 2), (why_not, 1), (plan, 1)):
        overflow = sum(map(len, parts)) - height
        part[:] = at_most(part, max(least, len(part) - overflow))
    gap = [Line()] if sum(map(len, parts)) + 2 <= height else []
    return [*head, *plan, *gap, *odds, *gap, *options, *why_not]


def _target_line(
    declared: Declaration, shot: Forecast | None, press: Press, measures: bool, typed: str | None, width: int
) -> Line:
    table, target = declared.table, declared.target
    distance = Line()
    if measures and (typed or shot is None or shot.plan.measured):
        text = declared.distance_to(target)
        # By mouse, a distance is given at the question that firing without one raises.
        distance.click = partial(press, "delete" if text or typed else "enter")
        if typed:
            distance.add("  at ", "dim").add(typed, "bold").add(" ", "caret")
            if typed[-1].isnumeric():
                distance.add(table.rules.unit, "dim")
        elif text:
            distance.add("  at ", "dim").add(text, "field").add(" ", "caret").add(table.rules.unit, "dim")
        else:
            distance.add("  type the distance ", "warn").add(" ", "caret")
    elif shot and shot.plan.measured:
        distance.add("  declare, then measure", "dim")
    names = " + ".join(each.name for each in declared.targets) or "a point on the table"
    health = f" {health_text(table, target)}" if target and not declared.earlier_targets else ""
    line = Line("↕ ", "key", partial(press, "down"))
    return (
        line.add(clip_name(names, width - 2 - len(health) - distance.width), "bold").add(health, "dim").extend(distance)
    )


def _weapon_line(declared: Declaration, press: Press) -> Line:
    line = Line("w ", "key" if len(declared.usable) > 1 else "dim", partial(press, "w"))
    line.add(" + ".join(map(declared.table.rules.weapon_name, declared.weapons)) or "Unarmed", "bold")
    if len(declared.weapons) == 1:
        weapon = declared.weapons[0]
        line.add(" ").extend(weapon_state(declared.table, declared.fighter, weapon))
        if weapon.state == "ready":
            line.add(f"  {weapon_badge(declared.table, declared.fighter, weapon)}".rstrip(), "dim")
    return line


def _modes(declared: Declaration, refusals: list[str], width: int, most: int) -> tuple[list[Line], str]:
    """The odds of each mode, and why any is dimmed."""
    modes = declared.modes() or [Mode("", {})]
    chosen = declared.mode(modes)
    rows, reasons = [], []
    for place in window(len(modes), modes.index(chosen or modes[0]), most):
        mode = modes[place]
        try:
            shot = declared.forecast(declared.with_mode(mode, modes))
            if not shot.plan.has_odds:
                return [], ""
            own, row = shot.refusals, odds_row(mode.label, shot)
        except InputError as error:
            own, row = [str(error)], OddsRow(mode.label, None)
        if own and own[0] not in refusals:
            reasons.append(own[0] if mode.label in own[0] else f"No {mode.label} now: {own[0]}")
        rows.append(row._replace(chosen=mode is chosen, legal=not own, click=partial(declared.choose, mode)))
    corner = Line("m", "key").add(" mode", "dim") if len(modes) > 1 else Line()
    return odds_table(rows, corner, width), "\n".join(reasons)


def _brief(option: Option) -> str:
    """`full cover`, `DN`."""
    name = stat_title(option.name)
    return name if name.isupper() else name.lower()


def _explained(option: Option, width: int) -> str:
    name = stat_title(option.name)
    if width <= WIDE or name.lower() in option.help.lower():
        return option.help
    return f"{name}: {option.help[0].lower()}{option.help[1:]}"


def _breaks_a_rule(declared: Declaration, shot: Forecast | None, option: Option) -> bool:
    """Whether switching this option on would add a refusal."""
    if shot is None or option.name in declared.options or not isinstance(option.kind, Flag | ForSome):
        return False
    return declared.breaks_a_rule(option.name)


def _option(declared: Declaration, option: Option, dim: bool, press: Press, name: str) -> Line:
    raw = declared.options.get(option.name)
    line = Line(option.key, "key", partial(press, option.key))
    if raw is None:
        return line.add(f" {name}", "dim" if dim else "")
    return line.add(" ").add(f"✓{clip(unquote(raw), 12) + ' ' if raw else ''}{name}", "on-key")
