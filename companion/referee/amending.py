"""`amend` and `reroll`: an earlier command is resolved again in its own place, and the steps after it must hold."""

from collections.abc import Mapping
from random import Random
from typing import Any

from msgspec.structs import replace

from companion.commands.history import AMEND, REROLL
from companion.commands.parser import DICE, DROPPED, FORCE, sort_words
from companion.commands.registry import commands_for
from companion.engine.command import Command
from companion.engine.names import find_fighter
from companion.engine.syntax import split_list, split_words, unquote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.campaign import Campaign
from companion.model.change import Misfit, copy_of, diff, patched
from companion.model.event import Call, Event, Rolled
from companion.model.log import Entry
from companion.referee import rerolling, respelling
from companion.referee.attempt import PAID_BY, Attempt
from companion.referee.later_steps import Differs, give_names, run_again
from companion.referee.timeline import (
    ATTACK,
    Amended,
    PastCommand,
    Timeline,
    find_last,
    state_met_by,
    subject_of,
    timeline_from,
)
from companion.referee.validation import game_of, table_of
from companion.storage.store import Store
from companion.text import count_of, shorten


def go_back(store: Store, subjects: tuple[str, ...], verb: str) -> Amended:
    """The last command of one of these kinds, ready to be resolved again."""
    line, event = find_last(store.steps(), subjects, verb)
    try:
        timeline = timeline_from(line, store.steps(), store.state)
    except Misfit:
        raise _out_of_reach(event) from None
    step = next(step for step in timeline.steps if step.line == line)
    then = timeline.start
    if earlier := [each for each in timeline.steps if each.first_line < step.first_line]:
        try:
            then = run_again(earlier, table_of(copy_of(then)))
        except Differs:
            raise _out_of_reach(event) from None
    names = respelling.todays_names(then, store.state)
    before = respelling.with_names(then, names)
    return Amended(step, timeline, verb, before, names, _call_for(event, step.before, before))


def repeated(store: Store, line: int, event: Event) -> Call:
    """An earlier command's words, as they must be put today to mean the same fighters and weapons."""
    try:
        return without_payers(_call_for(event, state_met_by(line, store.steps(), store.state), store.state))
    except Misfit:
        raise _out_of_reach(event) from None
    except respelling.Absent as absent:
        raise InputError(
            f"{absent} is no longer on the roster, so that {subject_of(event)} can't be repeated."
        ) from None


def without_payers(call: Call) -> Call:
    return Call(call.name, {name: raw for name, raw in call.words.items() if name != PAID_BY})


def _call_for(event: Event, met: Campaign, state: Campaign) -> Call:
    assert event.made
    typed_on = table_of(respelling.with_names(met, event.names))
    command = commands_for(typed_on.game)[event.made.name]
    return Call(command.name, respelling.respelled(command, event.made.words, typed_on, state, drop_absent=True))


def _out_of_reach(event: Event) -> InputError:
    return InputError(
        f"The journal no longer leads back to that {subject_of(event)}: give the command afresh, or correct with set."
    )


def begin(store: Store, call: Call, random: Random) -> Attempt:
    """The attempt for an `amend` or a `reroll`, holding the dice and answers that it keeps."""
    subjects, dice_words = rerolling.subjects_and_dice(call.words.get("which", ""))
    amended = go_back(store, subjects, call.name)
    event, command = amended.step.event, commands_for(game_of(store.state))[amended.call.name]
    words, rolls, rerolled = amended.call.words, event.rolls, frozenset[int]()
    if call.name == REROLL.name:
        rerolled = rerolling.dice_to_reroll(dice_words, rolls, subject_of(event))
        if payer := call.words.get(PAID_BY):
            words = words | {PAID_BY: " ".join([*words.get(PAID_BY, "").split(), payer])}
    elif call.words:
        words = _changed_words(command, amended, call.words.get("changes", ""))
        rolls = _handed_over(rolls, amended.before, amended.call.words, words)
    else:
        raise InputError("Say what to change: amend cover, amend 14, amend no-cover or amend target=NAME.")
    words = words | {name: raw for name, raw in call.words.items() if name in (DICE.name, FORCE.name)}
    asked_on = respelling.with_names(amended.step.before, event.names)
    attempt = Attempt(command, words, random)
    attempt.amended = amended
    attempt.keep(rolls, respelling.respelled_answers(event.answers, asked_on, amended.before), rerolled)
    return attempt


def _changed_words(command: Command, amended: Amended, changes: str) -> dict[str, str]:
    """A bare number is the distance and a bare name the weapon; anything else is given as an option."""
    by_name = (replace(p, positional=False) if p.name in ("fighter", "target") else p for p in command.params)
    new = sort_words(replace(command, name=AMEND.name, params=tuple(by_name)), split_words(changes))
    words = {name: raw for name, raw in (amended.call.words | new).items() if raw != DROPPED}
    typed_on = table_of(respelling.with_newcomers(amended.before, amended.timeline.end))
    try:
        return respelling.respelled(command, words, typed_on, amended.before)
    except respelling.Absent as absent:
        raise InputError(f"{absent} came after that {ATTACK}, so it had no part in it: name another.") from None


def _handed_over(rolls: list[Rolled], state: Campaign, old: Mapping[str, str], new: Mapping[str, str]) -> list[Rolled]:
    """Where the attacker or a target is amended, the new one takes over the old one's dice."""
    heirs: dict[str, str] = {}
    for name in ("fighter", "target"):
        was, now = (
            [find_fighter(state, unquote(w)).id for w in split_list(words.get(name, "")) if w != "-"]
            for words in (old, new)
        )
        heirs |= zip([key for key in was if key not in now], [key for key in now if key not in was], strict=False)
    return [replace(rolled, by=heirs.get(rolled.by, rolled.by)) for rolled in rolls]


def conclude(amended: Amended, event: Event, table: Table[Any]) -> Campaign:
    """Makes the event an amendment, and returns the draft as it is after the later steps."""
    step, timeline = amended.step, amended.timeline
    event.label = f"{amended.verb.capitalize()}: {event.label}"
    event.entries.insert(1, Entry("note", "Amended, with the same dice" if amended.verb == AMEND.name else "Re-rolled"))
    event.replaces, event.battle, event.names = step.line, step.event.battle, amended.names
    event.own_changes = diff(amended.before, table.state)
    old_names = {key: step.before.fighters[key].name for key in amended.names}
    give_names(table.state, old_names)
    resolved = patched(respelling.with_names(amended.before, old_names), event.own_changes)
    try:
        draft = run_again((each for each in timeline.steps if each.first_line > step.first_line), table)
    except Differs as differs:
        raise _refusal(differs, step, timeline, amended.verb) from None
    event.since = diff(resolved, draft)
    return draft


def _refusal(differs: Differs, step: PastCommand, timeline: Timeline, verb: str) -> InputError:
    subject, label = subject_of(step.event), shorten(differs.step.event.label, 40)
    # A step that came before the last amendment can only be undone along with it.
    undos = timeline.undos_to(step.line if differs.step.first_line > step.line else step.first_line)
    fate = "would have gone differently" if differs.certain else "may depend on it, and can't be run again to see"
    return InputError(
        f'"{label}" came after that {subject}, and {fate}: '
        f"undo back to the {subject} ({count_of(undos, 'undo')}), then {verb}."
    )
