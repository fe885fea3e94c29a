"""A game that is written in TOML alone. `language` has its keys, and `game` builds a `Game` from them."""
