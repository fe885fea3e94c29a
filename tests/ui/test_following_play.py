import re

from tests.support.screen import campaign, demo, playing

ASSAULT = """
add Boyz side=Orks profile=ork-mob
add Nobz side=Orks profile=ork-nobz
add Tacticals side=Imperium profile=tactical-squad
add Terminators side=Imperium profile=terminators
start first=Orks
next assault
"""


def selected(player):
    return player.app.screen.fighter.name


async def test_the_cursor_reaches_the_defender_and_next_names_the_blows_that_it_would_skip():
    async with playing(campaign("fluffhammer", ASSAULT)) as player:
        await player.keys(" E2")
        assert (player["Boyz"].engaged, selected(player)) == ([player["Terminators"].id], "Boyz")
        await player.keys(" =0")
        assert selected(player) == "Terminators"
        assert re.search(r"B Boyz .* fought", player.text)
        await player.keys("n")
        assert "Still to fight: Terminators (strikes back)" in player.text
        await player.keys("/bf")
        assert "already fought" in player.text
        await player.keys("<escape>n")
        assert player.state.turn.side == "Orks"
        await player.keys("n")
        assert player.state.turn.side == "Imperium"
        await player.keys("uu")
        assert selected(player) == "Boyz"


async def test_a_letter_lasts_the_battle_and_a_typed_distance_goes_to_the_target_that_is_then_picked():
    script = "add Vex side=red profile=trooper\nadd Zombie side=blue profile=trooper count=3\nstart first=red"
    async with playing(campaign("flesh-wound", script)) as player:
        (letter,) = re.findall(r"([A-Z]) Zombie-3", player.text)
        await player.command("damage Zombie-1 99")
        await player.command("remove Zombie-1")
        await player.command("add Ozzy side=blue profile=trooper")
        await player.keys(f"/vs14{letter}<enter>")
        await player.accept_offers()
        assert player.last.label == "Vex shoots Zombie-3 · Carbine ×3 · 14 yd"


async def test_the_shooter_and_its_victim_stay_in_view_in_a_long_roster():
    script = "add Mob side=Orks profile=ork-mob count=15\nadd Squad side=Imperium profile=tactical-squad count=15"
    async with playing(campaign("fluffhammer", script + "\nstart first=Orks\nnext shooting")) as player:
        await player.keys("s<up>12")
        assert re.search(r"▶. Mob-1 (?s:.*)». Squad-15 ", player.text)
        await player.keys("<enter>")
        assert re.search(r"Mob-1 .* fired(?s:.*)▶. Mob-2 (?s:.*) Squad-15 +\d+/10", player.text)
        assert player.last.entries[0].outcome in player.text


async def test_a_large_screen_shows_what_is_due_and_no_old_verdict_during_a_roll():
    async with demo("fluffhammer", size=(140, 40)) as player:
        assert all(
            text in player.text for text in ("Still to do", "G Gunners shoot", "hit 5+, wound 4+", "Last attack")
        )
        await player.keys("e")
        assert all(label in player.text for label in ("Name", "Invulnerable"))
        await player.keys("<escape>ds<enter>")
        assert "Last attack" not in player.text


async def test_odds_that_are_too_large_are_left_out_and_the_shot_is_still_fired():
    script = "add Horde side=a profile=ork-mob models=500 agility=99 bs=99\nadd Nob side=b profile=ork-nob"
    async with playing(campaign("wrath-and-glory", script)) as player:
        await player.keys("s12")
        assert "too many dice for odds" in player.text
        await player.keys("<enter>")
        await player.accept_offers()
        assert len(player.last.rolls[0].faces) > 400


async def test_action_pips_keep_their_place_beside_a_score_and_a_count_stops_at_nought():
    async with demo("wrath-and-glory") as player:
        await player.command("rename Castor Castor-the-Unbowed-of-Hollow")
        await player.command("score Agents 12")
        assert re.search(r"C.*● M.*● S.*● .*12", player.text.partition("\n")[0])
        await player.keys("e" + "<left>" * 15 + "<enter>")
        assert (player.dialog, player["Castor-the-Unbowed-of-Hollow"].damage) == (None, 12)


async def test_next_passes_the_selected_fighter_and_space_finishes_a_battle_that_is_decided():
    script = "add Ada side=red\nadd Bo side=red\nadd Cy side=blue\nstart first=red"
    async with playing(campaign("flesh-wound", script)) as player:
        await player.keys("/bn")
        assert (player.dialog, player["Ada"].went, player["Bo"].went) == (None, 0, 1)
        assert "Bo passes: blue to go" in player.text
        await player.command("damage Cy 99")
        await player.keys(" <enter>")
        assert player.state.battles[0].winner == "red"


async def test_esc_at_a_steps_question_returns_to_the_steps():
    async with demo("coreheim") as player:
        await player.keys("dB<enter> ")
        assert "Your dice" in player.text
        await player.keys("<escape>")
        assert player.dialog.title == "After battle 1"


async def test_next_gives_no_warning_about_those_who_were_passed_over():
    async with playing(campaign("fluffhammer", ASSAULT.replace("assault", "shooting"))) as player:
        await player.keys("//n")
        assert "Still to shoot: Nobz." in player.text
        await player.keys("//n")
        assert player.state.turn.phase == "assault"


async def test_the_card_spells_stats_and_kit_as_the_book_does_and_a_long_form_turns_its_pages():
    async with demo("coreheim") as player:
        await player.keys("/b<tab><up>")
        assert all(text in player.text for text in ("─ Card", "Ld 4+", "Save 11+", "Kit Light armour"))
        await player.keys("<escape>e<pagedown><pagedown>")
        assert "Health left" not in player.text


async def test_one_who_is_passed_over_stays_so_and_space_then_moves_on():
    async with playing(campaign("fluffhammer", ASSAULT.replace("next assault", "next shooting"))) as player:
        await player.keys("// 5=0<enter>")
        assert (selected(player), "Space or n" in player.text) == ("Nobz", True)
        await player.keys(" ")
        assert player.state.turn.phase == "assault"
