from tests.support.screen import campaign, playing

ROSTER = "add Ada side=red\nadd Cy side=blue\nadd Dee side=blue"


def status(player):
    return player.text.splitlines()[0]


async def test_a_scored_battle_from_its_round_limit_to_its_finish():
    async with playing(campaign("flesh-wound", "add Ada side=red\nadd Cy side=blue")) as player:
        await player.keys("b3<enter>1<enter>")
        await player.accept_offers()
        assert "Round 1/1" in status(player)
        await player.keys("=3<down>Bridge<up><up>blue<enter>")
        assert "VP red 0 blue 3" in status(player)
        await player.click("blue 3")
        assert "blue 3: +3 Bridge (round 1)" in player.text
        await player.keys("<escape>nn")
        assert "Round 1 of 1 is over" in player.text
        assert "+3 Bridge (round 1)" in player.text
        await player.keys("<escape>n<enter>")
        assert (player.state.battles[0].winner, player.state.battles[0].rounds) == ("blue", 1)


async def test_the_players_can_score_last_points_or_play_another_round():
    async with playing(campaign("flesh-wound", f"{ROSTER}\nstart first=red rounds=1\nnext\nnext")) as player:
        await player.keys("nscore<enter>2<enter>")
        assert "2 points" in player.text
        await player.keys("play<enter>")
        assert "Round 2/1" in status(player)


async def test_a_tied_score_offers_a_draw_first():
    script = f"{ROSTER}\nstart first=red\nscore red 1\nscore blue 1"
    async with playing(campaign("flesh-wound", script)) as player:
        await player.keys("B<enter>")
        assert (player.state.battles[0].finished, player.state.battles[0].winner) == (True, None)


async def test_several_fighters_are_damaged_in_one_step():
    async with playing(campaign("flesh-wound", ROSTER)) as player:
        await player.keys("*23<enter><enter>2<enter>")
        assert [player[name].damage for name in ("Ada", "Cy", "Dee")] == [0, 2, 2]
        await player.keys("u")
        assert [player[name].damage for name in ("Cy", "Dee")] == [0, 0]


async def test_counters_stand_beside_their_owners():
    counters = "counter loot for=fighter\ncounter cp for=side\ncounter doom for=table\nset Cy loot=2\nadjust red.cp=3"
    async with playing(campaign("flesh-wound", f"{ROSTER}\n{counters}\nstart first=red")) as player:
        assert "Doom 0" in status(player)
        assert "cp 3" in player.text
        assert "loot 2" in player.text


async def test_the_history_gives_the_reasons_for_the_score():
    script = f'{ROSTER}\nstart first=red rounds=4\nscore blue 3 "The bridge"\nfinish'
    async with playing(campaign("flesh-wound", script)) as player:
        await player.keys("h<right><right><right>")
        assert "blue, 3 points" in player.text
        assert "+3 The bridge (round 1)" in player.text
