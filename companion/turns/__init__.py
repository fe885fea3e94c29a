"""The turn-state machine."""
