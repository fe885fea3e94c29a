"""A form's field for a stat line or weapon line. The reader loads only when a form opens, to keep start-up short."""

from typing import Any

from companion.commands.corrections import shown_value
from companion.engine.table import Table
from companion.rulebook.schema import LineKind
from companion.ui.kit.form import Field

KEY = "line"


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
