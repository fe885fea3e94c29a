from companion.commands.suggestions import Suggestions
from companion.games.wrath_and_glory import GAME

BLOCK = (
    "S 6 T 6 A 3 I 4 Wil 4 Int 2 Fel 2 Resilience 10 (3 AR) Defence 3 Wounds 12 Shock 6 "
    "SKILLS: Default 5, Awareness 6 (Passive 3), Ballistic Skill 8, Determination 4d6"
)
ARMS = '"Slugga: 10 +1 ED / AP 0 / Range 6 - 12 - 18 / Salvo 1 / Pistol, Waaagh!","Choppa: 11 +3 ED / AP -1 / Range 1"'


def test_a_printed_threat_rolls_its_finished_pools_and_damage(table):
    table.do(f'add Nob side=cult line="{BLOCK}" arms={ARMS}')
    nob = table["Nob"]
    assert (nob["traits"], nob["stats"]["max_shock"], nob["stats"]["determination"]) == (["npc"], 6, 4)
    assert "8 dice, DN 2: 10+1 ED" in table.log("shoot Nob Ada slugga 10 result=0")
    assert "5 dice, DN 2: 11+3 ED against Res 5" in table.log("fight Nob Ada choppa result=0")
    assert table.referee.view().rules.weapons["choppa"].damage == 4
    table.do(f'add Nob2 side=cult line="{BLOCK}" arms={ARMS},"knife, lasgun"')
    assert list(table["Nob2"]["weapons"]) == [*nob["weapons"], "knife", "lasgun"]


def test_a_threat_whose_skill_looks_like_a_pool_is_pointed_out(table):
    assert "rolls 13 dice" in table.log("add Nob side=cult traits=npc agility=5 bs=8")


def test_an_encounter_waits_on_the_bench_until_it_is_brought_in(table):
    table.do("prepare Sewer Di,Rats\nstart first=crew bench=Bo\ndamage Cy 10")
    assert table["Di"]["benched"]
    table.do("bring sew")
    assert [table[name]["benched"] for name in ("Cy", "Di", "Rats")] == [True, False, False]
    table.refused("bring sewer")


def test_starting_on_screen_offers_an_encounter_and_once_an_evening_the_session(table):
    table.do("prepare Sewer Cy,Di,Rats")
    encounter, _ = table.asked("start first=crew", ["Sewer"], ["yes"])
    assert (encounter.suggested, table["Ada"]["tracked"]["wrath"]) == (("Sewer",), 2)
    table.do("finish")
    assert table.asked("start first=crew") == []


def test_a_rosters_own_rank_and_size_columns_are_not_taken_for_stats(table, tmp_path):
    (tmp_path / "a.csv").write_text("name,side,rank,size,speed\nLads,cult,Sergeant,5,7\n", encoding="utf-8")
    table.do(f'import "{tmp_path / "a.csv"}"')
    assert (table["Lads"]["models"], table["Lads"]["stats"]["speed"]) == (5, 7)


def test_the_add_form_keeps_threats_and_characters_apart(table):
    view = table.referee.view()
    assert [GAME.side_for(view, "ork-boy", "crew"), GAME.side_for(view, "sniper", "cult")] == ["cult", "crew"]


def test_the_footer_offers_only_what_a_fighter_could_use(table):
    def offered(name):
        view = table.referee.view()
        (fighter,) = (each for each in view.state.fighters.values() if each.name == name)
        return {"reload", "aim", "brace"} & set(Suggestions(view).possible_commands(fighter))

    table.do("start first=cult")
    assert (offered("Di"), offered("Cy")) == (set(), {"aim"})
    table.do("shoot Cy Ada gun 15 full-auto dice=2,2,2,2,2,2,2")
    assert offered("Cy") == {"reload"}
