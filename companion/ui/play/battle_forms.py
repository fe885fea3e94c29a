"""The dialogs that start a battle, score in it and finish it."""

from collections.abc import Callable
from typing import Any

from companion.commands.battle import contenders, current_battle, current_turn
from companion.engine.kinds import NOBODY
from companion.engine.likely_sides import likely_fighters
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.errors import InputError
from companion.model.event import Call
from companion.model.fighter import Fighter, sides_of
from companion.text import count_of
from companion.ui.kit.dialog import Dialog
from companion.ui.kit.form import Field, Form
from companion.ui.kit.menu import Menu, MenuItem
from companion.ui.play.forms import Send, fighter_items
from companion.warbands.members import rating, warbands
from companion.warbands.standings import record

Show = Callable[[Dialog], object]
USUAL_ROUNDS = 5
# Menu keys that no fighter's id or quoted side can be.
LIMIT, SCORE, PLAY_ON = "\0limit", "\0score", "\0play on"


def _takers_of_the_field(living: list[Fighter]) -> list[MenuItem]:
    """With more than two sides, each has a row that ticks all of it."""
    sides = sides_of(living)
    if len(sides) <= 2:
        return fighter_items(living)
    items = []
    for side in sides:
        members = [fighter for fighter in living if fighter.side == side]
        ids = tuple(fighter.id for fighter in members)
        items.append(MenuItem(quote(side), side, aside=f"all {len(ids)}", members=ids))
        items += [item._replace(label=f"  {item.label}") for item in fighter_items(members)]
    return items


def start_menu(table: Table[Any], selected: Fighter | None, send: Send, show: Show) -> Dialog:
    """A club with warbands on a list first picks the sides that play."""
    sides = sides_of(fighter for fighter in table.state.fighters.values() if not fighter.dead)
    if len(sides) < 2:
        raise InputError("A battle needs fighters on two sides: add one, and change its Side with ←→.")
    if len(sides) == 2 or not warbands(table):
        return _field_menu(table, selected, None, send, show)

    def pick(playing: list[str]) -> None:
        if len(playing) < 2:
            raise InputError("A battle needs two sides: tick them with Space or their numbers.")
        show(_field_menu(table, selected, playing, send, show))

    items = [MenuItem(side, side, str(record(table, side)), f"rating {rating(table, side)}") for side in sides]
    prompt = "Who plays? Tick two or more. The others are left as they are."
    return Menu("Start a battle", prompt, items, pick, many=True, takes_none=False)


def _field_menu(
    table: Table[Any], selected: Fighter | None, playing: list[str] | None, send: Send, show: Show
) -> Dialog:
    fighters = table.state.fighters.values()
    living = [fighter for fighter in fighters if not fighter.dead and (playing is None or fighter.side in playing)]
    last_limit = table.state.battles[-1].round_limit if table.state.battles else table.rules.turn.rounds

    def start(ticked: list[str]) -> None:
        words = {"bench": ",".join(quote(f.name) for f in living if f.id not in ticked) or NOBODY}
        if playing:
            words["sides"] = ",".join(map(quote, playing))
        if LIMIT not in ticked:
            send(Call("start", words))
            return
        rounds = Field(
            "rounds", "Rounds", str(last_limit or USUAL_ROUNDS), "After the last, you are asked to finish.", least=0
        )

        def save(changes: dict[str, str]) -> None:
            send(Call("start", words | {"rounds": quote(changes.get("rounds", rounds.value))}))

        show(Form("Start a battle", [rounds], save))

    items = [*_takers_of_the_field(living), MenuItem(LIMIT, "Set a round limit")]
    chosen = [fighter.id for fighter in likely_fighters(table.state, selected)]
    if playing:
        chosen = [fighter.id for fighter in living if not fighter.benched or not table.state.in_play(fighter.side)]
    if last_limit:
        chosen.append(LIMIT)
    prompt = "Who takes the field? The last row sets a round limit."
    return Menu("Start a battle", prompt, items, start, chosen, many=True, takes_none=False)


def score_form(table: Table[Any], selected: Fighter | None, send: Send) -> Dialog:
    turn, battle, scores = current_turn(table), current_battle(table), table.state.scores()
    side = selected.side if selected and selected.side in scores else turn.side
    earlier = [each.objective for past in table.state.battles[-2:] for each in past.points if each.objective]
    objectives = ["", *dict.fromkeys(reversed(earlier))] if earlier else []
    fields = [
        Field("side", "Side", side, "←→ picks the side.", list(scores)),
        Field("points", "Points", "1", "A negative number takes points away. ↑ is the side, ↓ the reason."),
        Field("objective", "For", "", "The reason, if you like. ←→ offers earlier ones.", objectives),
    ]

    def save(changes: dict[str, str]) -> None:
        values = {field.key: field.value for field in fields} | changes
        send(Call("score", {key: quote(text) for key, text in values.items() if text or key != "objective"}))

    def so_far(values: dict[str, str]) -> str:
        """The chosen side comes first, since a long account is cut."""
        scorers = sorted(filter(battle.reasons, scores), key=lambda each: each != values["side"])
        return "\n".join(f"{each} {scores[each]}: {battle.reasons(each)}" for each in scorers)

    return Form("Score", fields, save, at="points", preview=so_far)


def finish_menu(table: Table[Any], send: Send, show: Show) -> Dialog:
    """The likely result comes first, so that Enter takes it."""
    turn, battle, scores = current_turn(table), table.state.battle, table.state.scores()
    scored = bool(battle and battle.points)
    items = []
    for side, standing in contenders(table.state).items():
        figures = f"{standing} standing"
        if scored:
            figures = f"{count_of(scores[side], 'point')}, {figures}"
        reasons = battle.reasons(side) if battle else ""
        items.append(MenuItem(quote(side), f"{side} ({figures})", reasons))
    draw = MenuItem(NOBODY, "Nobody: a draw")
    items.insert(0 if scored and table.state.leader() is None else len(items), draw)
    items.append(MenuItem(SCORE, "Score points first"))
    if table.turn.time_is_up:
        items.append(MenuItem(PLAY_ON, "Play another round"))

    def finish(keys: list[str]) -> None:
        if keys[0] == SCORE:
            show(score_form(table, None, send))
        else:
            send(Call("next") if keys[0] == PLAY_ON else Call("finish", {"winner": keys[0]}))

    limit = battle.round_limit if battle else 0
    moment = f"Round {turn.round} of {limit}{' is over' if table.turn.time_is_up else ''}. " if limit else ""
    return Menu("Finish the battle", f"{moment}Who won?", items, finish)
