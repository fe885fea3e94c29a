"""A form's field for a stat line or weapon line. The reader loads only when a form opens, to keep start-up short."""

from typing import Any

from companion.commands.arming import known_weapons
from companion.engine.names import listed_names
from companion.engine.syntax import quote
from companion.engine.table import Table
from companion.rulebook.schema import LineKind
from companion.text import shown_value
from companion.ui.kit.form import Field

KEY = "line"
WEAPON_FIELDS = 3


class LineField:
    def __init__(self, table: Table[Any], kind: LineKind) -> None:
        from companion.exchange.rosters import printed_lines

        self._table, self._kind, self._lines = table, kind, printed_lines
        order = printed_lines.order_in_words(table, kind)
        self.field = Field(KEY, "Stat line" if kind == "stats" else "Book line", "", f"Type or paste: {order}.")

    def preview(self, values: dict[str, str]) -> str:
        if not values[KEY]:
            return ""
        printed = self._lines.read_line(self._table, self._kind, values[KEY])
        return self._lines.line_in_words(self._table, self._kind, printed)

    def spread(self, changes: dict[str, str], with_name: bool = False) -> dict[str, str]:
        """The form's changes, with the line's values in place of the line. A field that was changed wins."""
        if not changes.get(KEY):
            return changes
        printed = self._lines.read_line(self._table, self._kind, changes[KEY])
        values = {key: shown_value(value) for key, value in printed.values.items()}
        if with_name and printed.name:
            values["name"] = printed.name
        return values | {key: text for key, text in changes.items() if key != KEY}


class ArmsFields:
    """The weapons of a new fighter, so that one form takes a whole stat block."""

    def __init__(self, table: Table[Any]) -> None:
        self._table, self._line = table, LineField(table, "weapon")
        meaning = f"Names of weapons, or a new one's name and line. {self._line.field.meaning}"
        self.fields = [Field(f"arms-{place}", f"Weapon {place}", "", meaning) for place in range(1, WEAPON_FIELDS + 1)]

    def preview(self, values: dict[str, str]) -> str:
        """Of the last that is filled in."""
        text = next((values[field.key] for field in reversed(self.fields) if values[field.key]), "")
        keys = known_weapons(self._table, text)
        if keys is None:
            return self._line.preview({KEY: text})
        return ", ".join(listed_names(self._table.rules, "weapon")[key] for key in keys)

    def take_from(self, changes: dict[str, str]) -> dict[str, str]:
        """The word for `add`, in place of these fields' changes."""
        arms = [quote(changes.pop(field.key)) for field in self.fields if field.key in changes]
        return {"arms": ",".join(arms)} if arms else {}
