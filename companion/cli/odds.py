"""`odds`: a table of a ruleset's weapons against its profiles, without a campaign."""

import shutil
from argparse import Namespace
from collections.abc import Iterator

from companion import limits
from companion.cli.output import show
from companion.commands.attacks import verb
from companion.engine.attack import options_of
from companion.engine.names import find_entry, listed_names
from companion.errors import InputError
from companion.referee import campaigns
from companion.referee.sandbox import Bout, Sandbox
from companion.rulebook.document import split_carried
from companion.text import keyword, percent, printable, shorten, unknown

_GAP = "  "
_LONGEST_NAME = 30


def table(arguments: Namespace) -> None:
    sandbox = Sandbox(campaigns.load_ruleset(arguments.ruleset))
    rules = sandbox.rules
    weapons, targets = _chosen(sandbox, "weapon", arguments.weapons), _chosen(sandbox, "profile", arguments.targets)
    if not weapons:
        raise InputError(f"{rules.name} has no weapons: add some under [weapons].")
    if len(weapons) * len(targets) > limits.CELLS_OF_ODDS:
        raise InputError(
            f"That is {len(weapons):,} weapons against {len(targets):,} targets, and a table can have at most "
            f"{limits.CELLS_OF_ODDS:,} cells: choose some with --weapons and --targets."
        )
    attacker = _chosen(sandbox, "profile", arguments.attacker)[0] if arguments.attacker else None
    options = " ".join(arguments.options.replace(",", " ").split())
    bouts = [bout for weapon in weapons for bout in _bouts(sandbox, weapon, attacker, arguments.dist, options.split())]
    _refuse_unknown(bouts, options.split())
    notes: dict[str, str] = {}
    rows = [["Weapon", "Used by", *(target or "default" for target in targets or [""])]]
    for bout in bouts:
        is_second_use = bool(rows[1:]) and rows[-1][0] == bout.weapon
        name = f"{bout.weapon} ({verb(bout.attack)})" if is_second_use else bout.weapon
        cells = [_cell(sandbox, bout._replace(target=target), notes) for target in targets or [""]]
        rows.append([name, _bearers(sandbox, bout), *cells])
    if notes and not any(cell.endswith("%") for row in rows[1:] for cell in row[2:]):
        raise InputError(" ".join(notes.values()))
    where = "with no effects of range" if arguments.dist is None else f"at {arguments.dist}"
    show(printable(f"{rules.name}, {where}{f', {options}' if options else ''}"))
    show("Each cell has one attack's mean damage, and its chance to put the whole target out.")
    for line in _laid_out(rows, shutil.get_terminal_size((10**6, 0)).columns):
        show(line)
    for mark, note in notes.items():
        show(printable(f"{mark} {note}"))


def _chosen(sandbox: Sandbox, kind: str, names: str | None) -> list[str]:
    known = listed_names(sandbox.rules, "weapon" if kind == "weapon" else "profile")
    if not names:
        return list(known)
    return list(dict.fromkeys(find_entry(sandbox.rules, name.strip(), kind) for name in names.split(",")))


def _bouts(sandbox: Sandbox, weapon: str, attacker: str | None, dist: str | None, options: list[str]) -> Iterator[Bout]:
    """Without an attacker, a weapon is used by the first profile that has it, or else with the default stats."""
    if attacker is None:
        attacker = next((profile for profile in sandbox.rules.profiles if sandbox.entry_of(profile, weapon)), "")
    for attack in sandbox.attacks_with(weapon):
        own = {option.name for option in options_of(attack.options)}
        words = [word for word in options if _name_of(word) in own]
        if attack.ranged and dist is not None:
            words.append(f"dist={''.join(dist.split())}")
        yield Bout(attack, weapon, attacker, "", " ".join(words))


def _name_of(option: str) -> str:
    return keyword(option.partition("=")[0])


def _refuse_unknown(bouts: list[Bout], options: list[str]) -> None:
    known = dict.fromkeys(option.name for bout in bouts for option in options_of(bout.attack.options))
    for name in map(_name_of, options):
        if name not in known:
            raise unknown("option", name, known)


def _bearers(sandbox: Sandbox, bout: Bout) -> str:
    _, carriers = split_carried(sandbox.entry_of(bout.attacker, bout.weapon) or "")
    models = int(carriers or sandbox.rules.profiles.get(bout.attacker, {}).get("models", 1))
    return (bout.attacker or "default") + (f" ×{models}" if models > 1 else "")


def _cell(sandbox: Sandbox, bout: Bout, notes: dict[str, str]) -> str:
    """`notes` gains the reason for each mark."""
    try:
        shot = sandbox.forecast(bout)
        odds = shot.odds()
    except InputError as error:
        return _mark(notes, str(error))
    figures = f"{float(odds.damage.mean()):.2f} {percent(odds.out):>4}"
    if not shot.plan.refusals:
        return figures
    # What forbids it at any distance, such as a gun that must be braced, is for the players to put right.
    unmeasured = " ".join(word for word in bout.words.split() if _name_of(word) != "dist")
    anywhere = sandbox.forecast(bout._replace(words=unmeasured)).plan.refusals
    if here := [refusal for refusal in shot.plan.refusals if refusal not in anywhere]:
        return _mark(notes, f"Not allowed: {here[0]}")
    return f"{_mark(notes, f'Only once this is put right: {shot.plan.refusals[0]}')} {figures}"


def _mark(notes: dict[str, str], note: str) -> str:
    mark = next((mark for mark, known in notes.items() if known == note), f"[{len(notes) + 1}]")
    notes[mark] = note
    return mark


def _laid_out(rows: list[list[str]], width: int) -> Iterator[str]:
    """Targets that don't fit the terminal go into a further table below."""
    rows = [[shorten(printable(cell), _LONGEST_NAME) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    blocks: list[list[int]] = [[]]
    for column in range(2, len(widths)):
        if blocks[-1] and sum(widths[each] + len(_GAP) for each in (0, 1, *blocks[-1], column)) > width:
            blocks.append([])
        blocks[-1].append(column)
    for block in blocks:
        yield ""
        for row in rows:
            names = [row[column].ljust(widths[column]) for column in (0, 1)]
            yield _GAP.join([*names, *(row[column].rjust(widths[column]) for column in block)])
