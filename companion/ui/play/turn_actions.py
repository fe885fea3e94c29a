"""The keys that follow the turn: do what is due, select a fighter by its letter, and move on."""

from collections.abc import Callable
from functools import partial

from companion.commands.suggestions import call_for, due_in_words
from companion.errors import InputError
from companion.model.event import Call
from companion.ui.kit.dialog import Dialog, Hint
from companion.ui.kit.line import Line, flow, paragraph
from companion.ui.panels.roster import fighter_with_letter
from companion.ui.play import attack_actions
from companion.ui.play.aftermath import AftermathGuide
from companion.ui.play.controls import PlayControls


def go(screen: PlayControls) -> None:
    """The selected fighter's likeliest deed, or else the next fighter who has one, or else `next` or `finish`."""
    suggested = screen.suggestions
    own = suggested.due_of(screen.fighter)
    if suggested.is_decided:
        offer_to_finish(screen)
    elif not own and (next_up := screen.next_up):
        screen.select(next_up.id)
    elif not own:
        move_on(screen)
    elif attack := screen.referee.game.attacks.get(own[0].command):
        attack_actions.declare(screen, attack)
    else:
        screen.conductor.run(call_for(own[0], screen.referee.commands[own[0].command]), guided=True)


def move_on(screen: PlayControls) -> None:
    state, suggested = screen.referee.state, screen.suggestions
    if state.aftermath:
        guide_aftermath(screen)
    elif state.turn is None:
        raise InputError(f"No battle is under way: press {screen.key_for('start')} to start one.")
    elif suggested.table.turn.time_is_up:
        offer_to_finish(screen)
    elif (skipped := suggested.skipped(screen.passed_over)) and screen.warned_of is not suggested:
        screen.warned_of = suggested
        screen.say(f"Still to {skipped}. {screen.key_for('next')} again goes on.", "warn bold")
    else:
        passer = suggested.who_passes(screen.fighter)
        screen.conductor.run(Call("next"), first_answer=[passer.id] if passer else None)


def guide_aftermath(screen: PlayControls) -> None:
    to_warbands = screen.hint("warbands"), partial(screen.run_instead, "warbands")
    screen.open(AftermathGuide(screen.referee.view(), screen.conductor.run, *to_warbands))


def offer_to_finish(screen: PlayControls) -> None:
    from companion.ui.play import battle_forms

    screen.open(battle_forms.finish_menu(screen.referee.view(), screen.conductor.run, screen.open))


class LetterPrompt(Dialog):
    """Capitals are commands on the play screen, so a fighter's letter has a key before it."""

    title = "Select"

    def __init__(self, screen: PlayControls) -> None:
        self._screen = screen
        self._skip_key = screen.keymap.key_of("select")

    def hints(self) -> list[Hint]:
        hints = [Hint("A-Z", "the fighter with that letter")]
        if self._screen.suggestions.due:
            hints.append(Hint(self._skip_key, "the next who is due"))
        return hints

    def press(self, key: str) -> None:
        screen, suggested = self._screen, self._screen.suggestions
        selected = screen.fighter.id if screen.fighter else ""
        if key == self._skip_key:
            screen.passed_over.add(selected)
            found = suggested.after(selected)
        else:
            found = fighter_with_letter(key.upper(), suggested.letters, list(screen.referee.state.fighters), selected)
        if found is None:
            raise InputError("Type a letter from the roster, or press Esc.")
        self._select(found)()

    def _select(self, key: str) -> Callable[[], None]:
        def select() -> None:
            self._screen.select(key)
            self.host.close(self)

        return select

    def draw(self, width: int, height: int) -> list[Line]:
        suggested = self._screen.suggestions
        lines = [*paragraph("Type a fighter's letter.", width, "bold"), *self.problem_lines(width)]
        due = [each[0] for each in list(suggested.by_fighter.values())[:height]]
        rows = (
            Line(suggested.letters.get(each.fighter.id, " "), "key", self._select(each.fighter.id))
            .add(f" {each.fighter.name}")
            .add(f" {due_in_words(each)}", "dim")
            for each in due
        )
        return [*lines, *flow(rows, width, gap=width)]
