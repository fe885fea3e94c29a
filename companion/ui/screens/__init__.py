"""The screens around a game: home, help and history."""
