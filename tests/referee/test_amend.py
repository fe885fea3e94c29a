def faces(reply):
    return [roll.faces for roll in reply.rolls]


def test_amend_resolves_the_same_dice_under_new_options(table):
    table.do("start first=north\nshoot Ada Cy burp 5 dice=7,6,1")
    assert table.hits("amend 20") == 1
    assert (table["Cy"]["damage"], table["Ada"]["actions"]) == (2, {"action": 1})


def test_amendments_stack_and_each_is_one_undo_step(table):
    table.do("shoot Ada Cy burp 5 dice=7,6,1\namend mod=-1\namend 10")
    table.restart()
    damage = [table["Cy"]["damage"]]
    for line in ("amend no-mod", "undo", "undo", "undo", "undo"):
        table.do(line)
        damage.append(table["Cy"]["damage"])
    assert damage == [2, 4, 2, 4, 6, 0]


def test_spare_faces_are_dropped_and_missing_ones_are_given(table):
    table.do("shoot Ada Cy burp 5 dice=4,4,4")
    assert faces(table.do("amend rof=2")) == [[4, 4]]
    assert table.weapon("Ada", "burp") == ("ready", 0)
    assert faces(table.do("amend rof=3 los=Di dice=9,5")) == [[4, 4, 9], [5]]
    assert table["Di"]["damage"] == 2


def test_each_fighter_keeps_its_own_roll(table):
    table.do("shoot Ada Cy burp 5 los=Bo,Di dice=1,9,10,3,7")
    assert faces(table.do("amend 5 los=Bo dice=2")) == [[1, 9, 10], [7], [2]]


def test_the_target_can_be_amended(table):
    table.do("shoot Ada Cy burp 5 dice=1,2,3\namend target=Di")
    assert (table["Cy"]["damage"], table["Di"]["damage"]) == (0, 6)


def test_steps_since_the_shot_stand_unless_they_depend_on_it(table):
    table.do("start first=north\nshoot Ada Cy burp 5 dice=7,6,1\nnote hm\nnext\namend 20\namend 10")
    assert (table["Cy"]["damage"], table.turn["side"]) == (4, "south")
    table.do("damage Cy 1")
    assert "undo back to the attack" in table.refused("amend 20")


def test_the_story_shows_only_the_amended_shot(table):
    table.do("shoot Ada Cy burp 5 dice=7,6,1\namend 10\namend 20")
    shots = [event.entries[0].text for _, event in table.referee.store.story() if event.call]
    assert shots == ["Ada shoots Cy · Burp ×3 · 20 yd"]


def test_a_reroll_changes_only_the_dice_that_are_named(table):
    table.do("shoot Ada Cy burp 5 dice=1,9,2")
    assert faces(table.do("reroll 2 dice=3")) == [[1, 3, 2]]
    assert "from 1 to 3" in table.refused("reroll 4")


def test_there_must_be_a_shot_and_a_change(table):
    assert "no attack to amend" in table.refused("amend 5")
    table.do("shoot Ada Cy burp 5 dice=1,9,2")
    assert "Say what to change" in table.refused("amend")


def test_a_name_that_holds_an_option_can_be_amended_to(table):
    table.do('add "Task force A" side=south\nshoot Ada Cy burp 5 dice=1,9,10\namend target="Task force A"')
    assert table["Task force A"]["damage"] == 2
