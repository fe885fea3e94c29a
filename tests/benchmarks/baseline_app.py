"""What speed is measured against: Textual's own table, log and input, doing next to nothing."""

from textual import on
from textual.app import App
from textual.widgets import DataTable, Input, RichLog


class Baseline(App):
    AUTO_FOCUS = "Input"
    CSS = "DataTable, RichLog { height: 1fr; }"

    def compose(self):
        self.roster, self.lines = DataTable(cursor_type="row"), RichLog()
        return [self.roster, self.lines, Input()]

    def on_mount(self):
        self.roster.add_columns("Name", "Health", "State")
        self.roster.add_rows((f"Fighter {number}", 0, "ready") for number in range(20))

    @on(Input.Submitted)
    def answer(self, event):
        self.roster.update_cell_at((0, 1), self.roster.get_cell_at((0, 1)) + 1)
        self.lines.write(f"ran {event.value}")
        event.input.value = ""


if __name__ == "__main__":
    Baseline().run()
