"""The one way to change a campaign: run a command, answer its questions, commit, undo."""
