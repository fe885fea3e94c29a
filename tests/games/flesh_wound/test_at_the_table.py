"""What is due, the outcome alone, and what the screen asks."""

from companion.asks import Roll
from companion.referee.faces import GivenFaces


def due(table):
    view = table.referee.view()
    return [(each.fighter.name, each.command) for each in view.game.due(view)]


def test_strays_are_one_prompt_that_says_whose_each_die_is(table):
    hit, _, strays = table.asked(
        "shoot Ada Cy burp 3",
        GivenFaces([1, 8, 9]),
        [table.id_of("Bo"), table.id_of("Di")],
        GivenFaces([3, 3]),
        dice="table",
    )
    assert (hit.about, strays.needs) == ("Burp", "Di 2 or less, then Bo 8 or less")
    assert (table["Di"]["damage"], table["Bo"]["damage"]) == (2, 0)


def test_a_die_that_cannot_matter_is_not_asked_for(table_with):
    table = table_with(seed=1)
    table.do("set Ada snub.state=empty snub.wait=1 burp.state=empty burp.wait=2\nset Di armour=5")
    assert table.asked("reload Ada snub", dice="table") == []
    assert "can't matter" in next(each.text for each in next(table.referee.store.story())[1].entries if each.dice)
    assert len(table.asked("reload Ada burp", GivenFaces([1]), dice="table")) == 1
    asks = table.asked("shoot Ada Cy snub 3 los=Di", GivenFaces([1, 9]), dice="table")
    assert [type(ask) for ask in asks] == [Roll]


def test_the_outcome_alone_asks_about_strays_and_running_dry_where_they_could_happen(table):
    table.asked("shoot Ada Cy burp result=2", [table.id_of("Di")], ["yes"])
    assert (table["Cy"]["damage"], table["Di"]["damage"], table.weapon("Ada", "burp")) == (2, 2, ("empty", 3))
    assert table.asked("shoot Bo Cy burp rof=2 result=4") == []
    table.do("shoot Ada Cy sun result=0\nweapon snub capacity=1\nshoot Ada Cy snub result=1")
    assert (table.weapon("Ada", "sun"), table.weapon("Ada", "snub")) == (("ready", 0), ("empty", 1))
    assert "3 dice: 7 or less, 2 damage a hit, dry on 3 equal" in table.log("shoot Bo Cy burp result=0")


def test_an_engaged_fighter_has_its_blow_and_its_pistol_due(table):
    table.do("engage Ada Cy\nstart first=north\nactivate Ada")
    assert due(table) == [("Ada", "fight"), ("Ada", "shoot")]
    table.do("unequip Ada club")
    assert due(table) == [("Ada", "shoot"), ("Ada", "fight")]
