import os
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from companion import paths
from companion.cli import main
from companion.engine.syntax import quote
from companion.errors import InputError
from companion.exchange.reports.luck import FaceCounts, SideLuck
from companion.exchange.reports.outline import bars, charted, other_dice
from companion.exchange.reports.report import battle_report, save_report
from companion.referee import demos
from companion.storage.store import peek

NAMES = ["<b>", "[/]", "a|b", "*x*", "=1+1", "影の狼", "1. _a_ `b` &lt;", "[x](y)", "# ~~z~~ \\", '"><script>']
BATTLE = """add Vex side=Red profile=trooper
    add Grim side=Blue profile=trooper
    start first=Red
    shoot Vex Grim 5 dice=1,2,9
    next
    move Grim
    next
    shoot Vex Grim 5 dice=3,8,10"""


class Page(HTMLParser):
    """A report as a browser would take it. Markdown is rendered first."""

    def __init__(self, text, format):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        rendered = text if format == "html" else MarkdownIt().enable(["table", "strikethrough"]).render(text)
        self.feed(re.sub(r"(?s)<style>.*?</style>", "", rendered))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def page(table, format, number=None):
    return Page(battle_report(table.referee.store, number, format), format)


@pytest.mark.parametrize("format", ["md", "html"])
def test_a_report_tells_the_battle_round_by_round_with_its_dice(table, format):
    table.do(BATTLE)
    assert "Under way, in round 2" in page(table, format).text
    table.do("finish winner=Red")
    text = page(table, format).text
    story = r"Red won after 2 rounds.*3 hits against 3\.6 expected.*Round 1.*9✗.*Grim moves.*Round 2.*10✗.*Grim is out"
    assert re.search(story + r".*After the battle.*belongs to its authors", text, re.DOTALL)
    assert "is done" not in text


@pytest.mark.parametrize("format", ["md", "html"])
def test_players_text_stays_text(table, format):
    for name in NAMES:
        table.do(f"add {quote(name)} side={quote(name)} weapons=knife")
    table.do(f"start title={quote(NAMES[-1])}")
    for name in NAMES:
        table.do(f"damage {quote(name)} 1")
    shown = page(table, format)
    for name in NAMES:
        assert f"{name} takes 1 damage" in shown.text
        assert f"{name}: health 6 → 5" in shown.text
        assert re.search(rf"{re.escape(name)}\s*0\s*0\s*0\s*1", shown.text)
    assert not shown.tags & {"b", "script", "em", "s", "ol", "code"}


def test_the_page_needs_nothing_from_elsewhere(table):
    table.do(BATTLE)
    text = battle_report(table.referee.store, None, "html")
    links = [value for name, value in Page(text, "html").attributes if name in ("href", "src")]
    assert links
    assert all(f'id="{link.removeprefix("#")}"' in text for link in links)
    assert not re.search(r"<script|<link|url\(|@import", text)


def test_without_a_battle_a_report_gives_the_roster_and_free_play(table):
    assert "No battle has been fought yet" in page(table, "html").text
    table.do("add Vex side=Red profile=trooper\nadd Grim side=Blue\nshoot Vex Grim 5 dice=1,2,9")
    assert re.search("Free play.*Vex shoots Grim", page(table, "md").text, re.DOTALL)


def test_an_earlier_battle_is_chosen_by_its_number(table):
    table.do(f"{BATTLE}\nfinish\nstart first=Blue\nadjust round=4\nmove Grim")
    assert "A draw after 2 rounds" in page(table, "md", 1).text
    assert re.search(r"Battle 2.*Round 4\s*Grim moves", page(table, "md").text, re.DOTALL)
    with pytest.raises(InputError, match="no battle 3: choose from 1 to 2"):
        page(table, "md", 3)


def test_an_amended_shot_stays_in_its_own_round(table):
    table.do("add Vex side=Red profile=trooper\nadd Grim side=Blue profile=trooper\nstart first=Red")
    table.do("shoot Vex Grim 5 dice=9,9,9\nnext\nnext\nnote dusk falls\namend 6\namend 7")
    text = page(table, "md").text
    assert re.search(r"Round 1.*Vex shoots Grim[^\n]*7 yd.*Round 2.*dusk falls", text, re.DOTALL)
    assert text.count("Vex shoots Grim") == 1


def test_a_die_with_many_faces_is_drawn_in_runs():
    drawn = bars(FaceCounts(100, [1] * 10 + [0] * 89 + [10]))
    assert (len(drawn), drawn[0], drawn[-1]) == (10, ("1–10", 10, 2), ("91–100", 10, 2))


def test_dice_that_were_seldom_rolled_are_listed_instead_of_drawn():
    luck = SideLuck("Red", dice=[FaceCounts(2, [9, 9]), FaceCounts(3, [8, 0, 0]), FaceCounts(4, [0, 2, 0, 1])])
    assert ([dice.sides for dice in charted(luck)], other_dice(luck)) == ([2, 3], "Also rolled d4: 2, 2, 4")


def test_a_saved_report_leaves_the_earlier_one(table):
    table.do(BATTLE)
    first = save_report(table.referee.store, None, "html")
    table.do("finish")
    second = save_report(table.referee.store, 1, "html")
    assert first == paths.exports_folder() / f"{table.name}-battle-1.html"
    assert "Under way" in first.read_text(encoding="utf-8")
    assert "A draw" in second.read_text(encoding="utf-8")


@pytest.mark.parametrize("example", demos.examples())
def test_each_example_has_a_report(example):
    store = peek(demos.examples()[example])
    text = Page(battle_report(store, None, "html"), "html").text
    assert re.search("Luck.*expected.*Round 1", text, re.DOTALL)


def test_the_command_line_reports_and_exports_a_campaign_that_is_open(table, tmp_path, capsys):
    table.do(f"{BATTLE}\nrename Vex 影")
    assert main(["report", table.name]) == 0
    assert capsys.readouterr().out.startswith("# Battle 1")
    assert main(["report", table.name, "-o", str(tmp_path / "club.HTML")]) == 0
    assert (tmp_path / "club.HTML").read_text(encoding="utf-8").startswith("<!DOCTYPE html>")
    assert main(["export", table.name, "--side", "red"]) == 0
    assert [line.split(",")[0] for line in capsys.readouterr().out.splitlines()] == ["name", "影"]


def test_the_command_line_imports_or_says_why_not(table, tmp_path, capsys):
    table.close()
    # Windows allows no straight quote in a file's name.
    file = tmp_path / ("a=b, “c”.csv" if os.name == "nt" else 'a=b, "c".csv')
    file.write_text("name,bs\nVex,7\n")
    assert main(["import", table.name, str(file)]) == 1
    assert "--side" in capsys.readouterr().err
    assert main(["import", table.name, str(file), "--side", "Red Hand"]) == 0
    table.restart()
    assert (table["Vex"]["side"], table["Vex"]["stats"]["bs"]) == ("Red Hand", 7)
