"""The screen that a game is played on."""
