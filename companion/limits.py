"""Bounds on input, far above real use, so that a slip of the hand is refused quickly. docs/saves.md lists them."""

DICE_PER_ROLL = 2_000
DIE_SIDES = 1_000
EXPLOSIONS = 100
BRACKET_DEPTH = 20
EXPRESSION_LENGTH = 200
ODDS_WORK = 4_000_000
ODDS_WORK_ON_SCREEN = 60_000  # a frame or two
EFFECTS_PER_RULE = 20
EFFECTS = 2_000  # in a whole ruleset
KINDS_OF_HIT = 200  # steps times the sets of tags that reach each
STATS = 50  # of a game written in TOML, and its weapon keys too
ENTRIES_PER_LIST = 50  # its steps, modifiers, options, tests, tables, counters, deeds and events
ROWS_PER_TABLE = 200
WAYS_OF_A_DIE = 1_000  # 3d10
ROLLS_FROM_RESULTS = 500  # tests and rolls on tables that one roll can lead to

NAME_LENGTH = 100
LINE_LENGTH = 20_000
NUMBER = 1_000_000
FIGHTERS = 2_000
MODELS = 500
WEAPONS_PER_FIGHTER = 50
WEAPONS_PER_LIST = 500  # the kinds in one army list
ENTRIES_PER_UNIT = 1_000  # its selections, profiles and rules, in an army list

RULESET_BYTES = 1_000_000
EXTENDS_DEPTH = 20
RULESET_PARTS = 50
PARTS_OF_A_KEY = 20  # `a.b.c` has three
ENTRIES_PER_TABLE = 2_000  # the weapons, profiles, traits or conditions of a game written in TOML
FAULTS = 200  # that one check names
ATTACKS_TRIED = 1_000  # by one check
SECONDS_OF_TRYING = 5
CELLS_OF_ODDS = 5_000
ROSTER_BYTES = 20_000_000
SCRIPT_BYTES = 50_000_000
ROUNDS = 9_999
