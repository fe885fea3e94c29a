"""A terminal companion for miniature wargames. Its public surface is the command line: see docs/scripting.md."""

__version__ = "2.1.0"
