import pytest

from companion.commands.completion import complete


@pytest.mark.parametrize(
    "line",
    [
        "SHOOT ada CY BURP 5 DICE=1,2,9",
        "shoot 5 dice=1,2,9 a c bu",
        "  shoot\tAda  Cy dist=5 weapon=burp dice = 1, 2, 9 ",
        'shoot "Ada" “Cy” burp 5" dice=1,2,9',
        "shoot Ada Cy 5.0yd dice=1,2,9",
    ],
)
def test_one_shot_can_be_typed_in_many_ways(table, line):
    assert table.hits(line) == 2


def test_blank_lines_and_comments_are_no_commands(table):
    assert [table.referee.run(line) for line in ("", "  ", "# shoot Ada Cy")] == [None] * 3


def test_an_exact_name_wins_and_an_ambiguous_start_is_refused(table):
    table.do("add Adam side=south\nadd Adams side=south\ndamage adam 1")
    assert (table["Adam"]["damage"], table["Adams"]["damage"]) == (1, 0)
    assert "could be Ada, Adam or Adams" in table.refused("damage ad 1")


def test_an_unquoted_option_is_never_a_name(table):
    table.do('add "Unseen" side=south\nadd Unseelie side=south')
    assert "needs NAME" in table.refused("shoot Ada unseen 5")
    assert table.hits('shoot Ada "unseen" 5 dice=1,2,9') == 2
    assert 'did you mean "advantage"' in table.refused("shoot Ada Cy burp 5 advantag")


@pytest.mark.parametrize(
    "name",
    ["[/]", "[/", "Bob [leader]", "$x {y}", "Zoë O'Neil", "=1+1", "../x", "CON", "<b>", "斥候", "a,b+c/d:e", "7"],
)
def test_any_name_works_in_quotes_and_survives_a_restart(table, name):
    table.do(f'add "{name}" side="{name}"\nshoot Ada "{name}" burp 5 dice=1,9,10')
    table.restart()
    assert (table[name]["damage"], table[name]["side"]) == (2, name)


def test_an_apostrophe_is_a_letter_and_a_doubled_quote_is_a_quote(table):
    table.do('add Shas\'o side=south\nadd "Al ""Ace"" Fox" side=south\ndamage shas’o 1\ndamage "al ""a" 2')
    assert (table["Shas'o"]["damage"], table['Al "Ace" Fox']["damage"]) == (1, 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("shot Ada Cy", 'did you mean "shoot"'),
        ("shoot Adda Cy 5", 'did you mean "Ada"'),
        ("shoot Ada Cy burb 5", 'Ada has no weapon "burb": did you mean "burp"'),
        ("shoot Ada Cy burp", "How far is Cy?"),
        ("shoot Ada Cy burp -5", "must be a distance"),
        ("shoot Ada Cy burp 5 ro=2", 'did you mean "rof"'),
        ("shoot Ada Cy burp 5 rof", "needs a value"),
        ("shoot Ada Cy burp 5 rof=2 rof=3", "given twice"),
        ("shoot Ada Ada burp 5", "can't attack itself"),
        ("shoot Ada Cy,Di burp 5", "one target"),
        ("shoot Ada Cy club 5", "use fight"),
        ('add "Eve side=south', "never closed"),
        ("add Eve", "side=SIDE"),
        ("add Eve side=south weapons=burp Weapons=snub", "given twice"),
        ("shoot Ada Cy burp 5 dice=", "no faces"),
        ("unmark Cy prone", "it has none"),
        ("add ada side=south", "already a fighter"),
        ("add Eve side=south profile=hnd", 'did you mean "hand"'),
        ("add Eve side=south lucky=3", 'did you mean "luck"'),
        ("add Eve side=south bs=high", "whole number"),
        ("add Eve side=south weapons=burp*2", "how many models"),
        ("add E\x1b[2Jve side=south", "control character"),
        (f"add {'x' * 101} side=south", "at most 100"),
        ("add Eve side=south count=1000000", "from 1 to 2,000"),
        ("damage Cy -1", "from 0"),
        ("set Cy burp.state=hot", '"ready"'),
        ("setting chek=over", 'did you mean "check"'),
        ("roll 1000000d6", "2,000"),
    ],
)
def test_wrong_words_get_one_clear_message_and_change_nothing(table, line, message):
    assert message in table.refused(line)


def test_a_note_keeps_every_word(table):
    assert table.log('note Cy said "force, dice=3 [/]') == 'Note: Cy said "force, dice=3 [/]'


def test_roll_takes_spaces_and_typed_dice(table):
    assert table.result("roll 3D6 4+ dice=6,3,4") == {"total": 2}
    assert table.result("roll dice=3,5 d66") == {"total": 35}


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("sho", ["shoot ", "show "]),
        ("shoot a", ["shoot Ada "]),
        ("shoot Ada ", ["shoot Ada Cy ", "shoot Ada Di ", 'shoot Ada "Old Tom" ']),
        ("shoot Ada Cy sn", ["shoot Ada Cy snub ", "shoot Ada Cy snub-2 "]),
        ("shoot Ada Cy snub+su", ["shoot Ada Cy snub+sun "]),
        ("shoot Ada Cy burp 5 adv", ["shoot Ada Cy burp 5 advantage "]),
        ('shoot Ada Cy burp 5 los=Bo,"ol', ['shoot Ada Cy burp 5 los=Bo,"Old Tom" ']),
        ("set Cy lu", ["set Cy luck="]),
        ("nonsense ", []),
    ],
)
def test_completion_offers_commands_names_weapons_and_options(table, typed, lines):
    table.do('add "Old Tom" side=south')
    assert [offer.line for offer in complete(table.referee.view(), table.referee.commands, typed)] == lines


def test_an_option_that_names_someone_who_is_no_target_is_pointed_out(players):
    table = players("coreheim", seed=1)
    table.do("add Hans side=a weapons=long-bow\nadd Rat side=b\nadd Ogre side=b")
    assert "cover names Rat" in table.log("odds Hans Ogre 5 cover=Rat")
    assert "cover names" not in table.log("odds Hans Rat 5 cover=Rat")
