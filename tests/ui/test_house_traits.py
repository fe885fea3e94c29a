from tests.support.screen import campaign, playing

ROSTER = "add Ash side=north weapons=lasgun traits=brave\nadd Bo side=south"


async def test_traits_and_conditions_are_made_given_and_explained_on_screen():
    async with playing(campaign("fluffhammer", ROSTER)) as player:
        assert "Brave (reminder)" in player.text
        await player.keys("<enter>trait<enter>11Marksman<down><down>distanse > 12")
        assert '"distance"?' in player.text
        await player.keys("<ctrl+u><right><right><right><right>")
        assert "= +1 to hit when distance > 12" in player.text
        await player.keys("<down><down><right><enter>s14")
        assert "+1 Marksman" in player.text
        assert "Reminder: Brave" in player.text

        await player.keys("<escape>ca new<enter>change a stat<enter>Dazzled<down><right><down>-level")
        await player.keys("<down><down><right><enter>cdazz<enter>")
        assert "until its next turn ends" in player.text
        await player.keys("2<enter>cpinned")
        assert "reminder" in player.text
        await player.keys("<enter>")
        assert "Level" not in player.text
        await player.keys("3<enter>")
        given = [(each.name, each.level, each.rounds, each.ends) for each in player["Ash"].conditions]
        assert given == [("dazzled", 2, 0, "next turn"), ("pinned", 1, 3, "battle")]
        assert "Dazzled 2 until its next" in player.text

        await player.keys("<enter>trait<enter>marksman<enter>12<down><ctrl+u><enter>")
        assert player.state.house["traits"]["marksman"]["effects"] == [{"on": "hit", "add": 2}]
        await player.keys("?<left>")
        assert "Marksman  +2 to hit" in player.text
