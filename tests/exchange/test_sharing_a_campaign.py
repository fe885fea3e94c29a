"""Warband sheets, the campaign's report, and a warband that goes to a friend with all that it has."""

import re
import tomllib
from pathlib import Path

import pytest

from companion.cli import main
from companion.errors import InputError
from companion.exchange.reports.report import battle_report, campaign_report, warband_sheet

MANUAL = (Path(__file__).parents[2] / "docs" / "warbands.md").read_text(encoding="utf-8")
SCAVENGERS = re.search(r'extends = "flesh-wound"\n(.*?)```', MANUAL, re.S)[1]
CLUB = """found Reik reikland
hire Boss side=Reik profile=captain
buy Boss sword,heavy-armour
hire Sarge side=Reik profile=sergeant
hire Lad side=Reik profile=youngblood
hire Bows side=Reik profile=marksman count=3
buy Bows bow
buy stash axe side=Reik
found Rats eshin
hire Snik side=Rats profile=assassin
found Nuns sisters"""
HOUSE = """[weapons.boathook]
range = "melee"
[items]
boathook = { kind = "melee", price = 9 }
charm = { price = 3 }
[traits.charm]
effects = [{ stat = "m", add = 1 }]
[profiles.pirate]
m = 6
ws = 8
bs = 9
i = 7
ld = 7
[recruits.pirate]
price = 22
uses = ["pirates"]
[equipment.pirates]
items = ["dagger", "boathook"]
[lists.pirates]
size = 9
leader = "captain"
warriors = ["captain", "pirate"]
"""


@pytest.fixture
def club(players):
    table = players("coreheim", seed=1)
    table.do(CLUB)
    return table


def fight(table, *after):
    table.do("start sides=Reik,Rats first=Reik\nset Boss out=yes\nset Sarge out=yes\nset Lad out=yes")
    table.do("set Bows-1 out=yes\nfinish winner=Rats stepwise")
    for line in after:
        table.do(line)


def report(table, format="md"):
    return campaign_report(table.referee.store, table.referee.view(), format)


def test_a_sheet_has_the_figures_the_stat_lines_and_what_is_wrong(club):
    club.do("buy Lad long-bow force")
    sheet = warband_sheet(club.referee.view(), "Reik", "md")
    assert "Gold: **215** · Shards: **0** · Warriors: **6 of 15** · Heroes: **3 of 6** · Rating: **56**" in sheet
    assert "| **Boss** Captain, leader | 7 | 1 | 1 | 0 | 8+ | 8+ | 7+ | 4+ | 9+ | 20 | Sword, Heavy armour," in sheet
    assert "**Bows ×3** Marksman" in sheet
    assert "- **Stash** Axe" in sheet
    assert "- **Against the list** Long bow isn't on Lad's equipment list" in sheet
    assert "- **Parry** " in sheet
    club.do("buy Sarge shield\nset Bows-2 ws=7")
    assert "| 4+ | 11+ | 6 | Shield, Dagger |" in warband_sheet(club.referee.view(), "Reik", "md")
    assert "**Bows-2** Marksman | 7 | 1 | 1 | 0 | 7+" in warband_sheet(club.referee.view(), "Reik", "md")
    club.do("hire Seer side=Rats profile=sorcerer\nset Seer traits+=skitterleap")
    assert '- **Skitterleap (Seer)** 6+, 30", a friend' in warband_sheet(club.referee.view(), "Rats", "md")
    with pytest.raises(InputError, match="Nuns have no warriors"):
        warband_sheet(club.referee.view(), "Nuns", "html")


def test_a_larger_warband_prints_in_smaller_type(club):
    def size():
        return float(re.search(r"--print-size: ([0-9.]+)pt", warband_sheet(club.referee.view(), "Reik", "html"))[1])

    assert size() == 10
    club.do("adjust Reik.gold=5000" + "\nhire side=Reik profile=militia" * 9)
    for sword in ("warlock", "ogre-bodyguard", "dwarf-slayer", "elven-ranger"):
        club.do(f"hire side=Reik profile={sword}")
    assert 6 <= size() < 10


def test_the_campaign_report_has_the_standings_every_battle_and_each_fate(club):
    fight(club, "mark Boss captured lasting", "set Sarge misses=2", "set Lad dead=yes")
    club.do(
        "hire Mother side=Nuns profile=matriarch\nstart sides=Nuns,Rats first=Rats force\nfinish winner=Rats stepwise"
    )
    told = report(club)
    assert re.findall(r"^\| [0-9] \| (\w+) \| (\d) \| (\d)", told, re.M) == [
        ("Rats", "2", "2"),
        ("Reik", "1", "0"),
        ("Nuns", "1", "0"),
    ]
    assert "- Reik: 2 of 6 standing. Captured: Boss. Misses 2 battles: Sarge. Dead: Lad. Out: Bows-1" in told
    assert "Reik (rating 56) vs Rats (rating 25)" in told
    assert "### Battle 2" in told
    for text in (told, battle_report(club.referee.store, 1, "md")):
        fates = dict(re.findall(r"^\| (Boss|Sarge|Lad) .* \| ([a-z0-9 ]+) \|$", text, re.M))
        assert fates == {"Boss": "captured", "Sarge": "misses 2 battles", "Lad": "dead"}


def test_the_command_line_writes_both_and_one_battle_reads_only_itself(players, tmp_path, capsys, monkeypatch):
    table = players("flesh-wound")
    table.do("add Vex side=Red\nadd Nix side=Blue\nstart first=Red\nfinish winner=Red")
    assert main(["sheet", table.name, "red", "-o", str(tmp_path / "red.html")]) == 0
    assert "<b>Vex</b>" in (tmp_path / "red.html").read_text(encoding="utf-8")
    assert main(["report", table.name, "--campaign"]) == 0
    assert "| 1 | Red | 1 | 1 | 0 | 0 |\n" in capsys.readouterr().out
    monkeypatch.delattr(type(table.referee.store), "events")
    assert "Red won" in battle_report(table.referee.store, 1, "md")


@pytest.mark.parametrize("format", ["md", "html"])
def test_players_text_stays_text(players, format):
    name, table = "<b>*x*|[y](z)", players("coreheim", seed=1)
    table.do(f"""found "{name}" reikland
        hire "{name}" side="{name}" profile=marksman count=2
        set "{name}-1" kit="{name}" out=yes
        add Foe side=Foes
        start scenario=roll
        finish winner="{name}" stepwise""")
    for text in (report(table, format), warband_sheet(table.referee.view(), name, format)):
        assert "&lt;b&gt;" in text
        assert "<b>*x" not in text
        assert format == "html" or not re.search(r"\*x\*|[^\\]\[y", text)


def test_a_saved_warband_keeps_its_list_groups_stash_and_record(club, players):
    fight(club)
    club.do("save-warband Reik")
    friend = players("coreheim")
    assert friend.result("recruit Reik")["problems"] == []
    assert friend.result("warband Reik") == club.result("warband Reik")
    assert friend.result("warband Reik")["record"] == {"won": 0, "drawn": 0, "lost": 1}
    assert (friend["Boss"]["stats"], friend.referee.state.house) == (club["Boss"]["stats"], {})
    friend.do("recruit Reik")
    twice = friend.result("warband Reik")
    assert ([len(group) for group in twice["groups"].values()], twice["record"]["lost"]) == ([3, 3], 1)


def test_a_house_list_goes_with_its_warband(players):
    home, friend = players("coreheim", HOUSE), players("coreheim")
    home.do("found Crew pirates\nhire Cap side=Crew profile=captain\nbuy Cap charm\nbuy stash boathook")
    home.do("hire Hands side=Crew profile=pirate count=2")
    saved = tomllib.loads(Path(home.result("save-warband Crew")["path"]).read_text(encoding="utf-8"))
    assert (saved["format"], list(saved["list_rules"]["profiles"])) == (2, ["pirate"])
    assert friend.result("recruit Crew")["problems"] == []
    assert friend.result("warband Crew") == home.result("warband Crew")
    friend.do("hire Kid side=Crew profile=pirate\npass stash Kid boathook")
    assert (friend["Cap"]["stats"]["m"], list(friend["Kid"]["weapons"])) == (8, ["dagger", "boathook"])


def test_a_guest_changes_no_rule_that_the_campaign_has(players):
    home, friend = players("coreheim", "[recruits.captain]\nprice = 1\n"), players("coreheim")
    home.do("found Reik reikland\nhire side=Reik profile=captain\nsave-warband Reik")
    assert "recruits.captain" in friend.result("recruit Reik")["problems"][0]
    assert friend.referee.state.house == {}


def test_lists_come_to_a_campaign_that_has_none(players):
    home, friend = players("flesh-wound", SCAVENGERS), players("flesh-wound")
    home.do("found Dogs scavengers\nhire Vex side=Dogs profile=bruiser\nbuy Vex carbine\nsave-warband Dogs")
    assert friend.result("recruit Dogs")["problems"] == []
    friend.do("hire side=Dogs profile=trooper")
    assert friend.shown["purses"]["Dogs"] == {"credits": 145}


def test_a_list_that_cannot_be_had_is_named_and_the_warband_still_joins(table, sheet):
    file = """format = 2\nname = "Dogs"\ngame = "flesh-wound"\nwarband_list = "lost"\nstash = ["rope"]
        list_rules.lists.lost.warriors = ["nobody"]\n[[fighters]]\nname = "Vex"\n"""
    problems = " ".join(table.result(f"import {sheet(file, 'dogs.toml')}")["problems"])
    assert "are left out" in problems
    assert 'no list "lost"' in problems
    assert (table["Vex"]["side"], table.referee.state.side_records["Dogs"].stash) == ("Dogs", ["rope"])


def test_one_who_is_dismissed_or_laid_up_after_the_battle_still_stood_at_its_end(players):
    table = players("coreheim")
    table.do(f"{CLUB}\nstart sides=Reik,Rats\nremove Lad\nset Bows-1 out=true\nfinish winner=Reik stepwise")
    table.do("dismiss Bows-1\ndismiss Bows-2\nset Sarge misses=1")
    report = campaign_report(table.referee.store, table.referee.view(), "md")
    assert "Reik: 4 of 6 standing. Misses 1 battle: Sarge. Removed: Lad. Out: Bows-1" in report


def test_a_csv_file_says_what_it_leaves_out_and_comes_back_with_its_kit_by_name(players):
    home, friend = players("coreheim"), players("coreheim")
    home.do(f'{CLUB}\nset Boss kit+="x-ray specs"')
    assert "save-warband keeps those too" in str(home.log("export"))
    assert "Heavy armour, x-ray specs" in str(friend.log(f'import "{home.result("export")["path"]}"'))
