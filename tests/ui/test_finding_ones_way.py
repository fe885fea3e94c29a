import pytest

from companion import paths
from tests.support.screen import GAMES, campaign, demo, playing


async def test_the_command_bar_completes_previews_and_remembers():
    async with demo() as player:
        await player.keys(":sho<tab>")
        await player.keys("v<tab>gr<tab>car<tab>14")
        assert ": shoot Vex Grim carbine 14" in player.text
        assert "88%" in player.text
        await player.keys(" dice=123<enter>u:<up>")
        assert ": shoot Vex Grim carbine 14 dice=123" in player.text


async def test_a_wrong_line_stays_in_the_bar_with_its_reason():
    async with demo() as player:
        await player.command("damage Grm 1")
        assert 'did you mean "Grim"' in " ".join(row[38:].strip(" │") for row in player.text.split("\n"))
        assert ": damage Grm 1" in player.text


async def test_undo_says_what_it_took_back():
    async with demo() as player:
        await player.keys("mu")
        assert "Undone: Vex moves" in player.text


@pytest.mark.parametrize("game", GAMES)
async def test_help_and_the_palette_have_every_command_and_the_rules(game):
    async with demo(game) as player:
        names = set(player.app.referee.commands)
        assert names <= {
            entry.title.lower().replace(" ", "-") for entry in player.app.get_system_commands(player.app.screen)
        }
        await player.keys("?")
        assert "Select a fighter" in player.text
        pages = {name: "\n".join(line.text for line in page(76)) for name, page in player.app.screen.pages.items()}
        assert all(f"\n{name}" in pages["Commands"] for name in names)
        assert "Our default" in pages["Rules"]
        assert "unofficial" in pages["Rules"]
        await player.keys("<escape>s?")
        assert "Type the distance" in player.text


async def test_the_palette_runs_a_command():
    async with demo() as player:
        await player.pilot.press("ctrl+p", *"reload")
        await player.app.workers.wait_for_complete()
        await player.pilot.press("enter")
        await player.pilot.pause()
        assert player.last.label == "Vex reloads Pistol"


async def test_a_shot_by_mouse():
    async with demo() as player:
        for text in ("s shoot", "Tuck", "RoF 1", "a Advantage", "Enter fire", " 9  0", "Enter OK"):
            await player.click(text)
        await player.accept_offers()
        assert player.last.label == "Vex shoots Tuck · Carbine ×1 · 9 yd"
        assert len(player.last.rolls[0].faces) == 2


async def test_values_are_corrected_in_place_as_one_undo_step():
    async with demo() as player:
        before = player.state
        await player.keys("e<left><down>1<enter>")
        assert (player["Vex"].damage, "actions ●○" in player.text) == (3, True)
        await player.keys("u")
        assert player.state == before
        await player.keys("<tab><down>eready<enter>E7<enter>")
        assert (player["Vex"].weapon("plasma-gun").state, player.state.turn.round) == ("ready", 7)


async def test_forms_change_settings_and_make_weapons_and_profiles():
    async with demo() as player:
        await player.keys("S<down>")
        assert "at or under the stat" in player.text
        await player.keys("<right><enter>Wcarbine<enter>Nail gun<enter>Ptrooper<enter><down><down>9<enter>")
        house = player.state.house
        assert (house["settings"], house["profiles"]) == ({"check": "over"}, {"trooper": {"bs": 9}})
        assert (house["weapons"]["nail-gun"]["name"], house["weapons"]["nail-gun"]["rof"]) == ("Nail gun", [3, 1])


async def test_keys_and_theme_come_from_the_settings_file_and_faults_in_it_are_told(home):
    home.mkdir()
    text = 'theme = "textual-light"\n[keys]\nshoot = "z"\nundo = "n"\nbrace = "x"\nshot = "y"\n'
    paths.settings_file().write_text(text, encoding="utf-8")
    async with demo() as player:
        assert player.app.theme == "textual-light"
        assert all(hint in player.text for hint in ("z shoot", "n undo", "u next", 'no action "shot"'))
        assert "brace" not in player.text
        await player.keys("z")
        assert "Shot · Vex" in player.text


async def test_the_log_scrolls_back_to_the_first_command():
    async with demo() as player:
        await player.keys("<tab><tab><home>")
        assert "Vex joins Wardens" in player.text
        await player.keys("<escape>")
        assert "Vex activates" in player.text


async def test_history_shows_records_luck_and_the_log_and_writes_a_report():
    async with demo() as player:
        await player.keys("h")
        assert "attacks  hits  kills  injuries" in player.text
        await player.keys("<right>")
        assert "expected" in player.text
        await player.keys("<right><enter><enter>")
        assert "Vex shoots Grim" in player.text
        assert [file.suffix for file in paths.exports_folder().iterdir()] == [".html"]


async def test_the_home_screen_renames_copies_archives_and_restores():
    campaign("flesh-wound", "add A side=a\nadd B side=b\nstart\nremove A", name="First")
    async with playing() as player:
        await player.keys("<right>1Second<enter><right>2Third<enter><right>3")
        assert "Third is now under Archived" in player.text
        await player.keys("<end><enter><enter>")
        assert all(name in player.text for name in ("Second", "Third"))
        await player.click("Second")
        await player.keys("<right>4<enter><enter><enter>")
        assert (player.state.name, player.state.turn, len(player.state.fighters)) == ("Second", None, 2)


async def test_a_broken_ruleset_is_reported_on_the_home_screen_and_stops_nothing():
    paths.rulesets_folder().mkdir(parents=True)
    (paths.rulesets_folder() / "club.toml").write_text("extends = 3", encoding="utf-8")
    async with playing() as player:
        await player.keys("")
        assert "club.toml" in player.text
        await player.keys("<enter><enter>")
        assert player.state.name == "Ashfall"


async def test_a_changed_ruleset_is_announced_and_its_update_can_be_declined(tmp_path):
    house = tmp_path / "house.toml"
    house.write_text('extends = "flesh-wound"', encoding="utf-8")
    folder = campaign(str(house))
    house.write_text('extends = "flesh-wound"\nunit = "m"', encoding="utf-8")
    async with playing(folder) as player:
        await player.pilot.pause(0.4)
        assert "file differs" in player.text
        await player.command("rules update")
        assert "unit: yd → m" in player.text
        await player.keys("n")
        assert (player.dialog, player.state.rules["unit"]) == (None, "yd")
