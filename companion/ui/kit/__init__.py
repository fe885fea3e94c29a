"""What every screen is built from: lines of text, panes that draw them, and dialogs that take keys."""
