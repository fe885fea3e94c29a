from tests.support.screen import campaign, playing

PARTY = """
add Castor side=Agents profile=tactical-marine
add Ysolde side=Agents profile=sergeant leadership=4
add Oda side=Agents profile=guardsman
add Wren side=Agents profile=sniper medicae=3
"""
FOES = """
add Boyz side=Orks profile=ork-mob
add Nob side=Orks line="6634422 10 3 12 6 5 bs8 ws9" arms="Klaw 11+3"
add Psyker side=Orks line="3423521 6 2 7 8 4 psy7" traits=psyker arms="Zap 7+2 20-20-20 - Psychic"
add Cult side=Heretics profile=cultist-mob
prepare Shrine Cult
"""


async def follow(player, *steps):
    """Each step is keys, and then some text that they must bring up."""
    for keys, shown in steps:
        await player.keys(keys)
        assert shown in player.text, f"after {keys}:\n{player.text}"


async def test_a_printed_threat_takes_at_most_80_keys_and_a_character_120():
    async with playing(campaign("wrath-and-glory", "add Boyz side=Orks profile=ork-mob")) as player:
        await player.keys("a<end><enter>Nob<down><down><down>6634422 10 3 12 6 5 bs8 ws9")
        await player.keys("<down>Slugga 10+1 6-12-18 1 Pistol<down>Klaw 13+3 -2<enter>")
        assert (player.pressed <= 80, player["Nob"].traits, "Dmg 13+3ED AP -2" in player.text) == (True, ["npc"], True)
        player.pressed = 0
        await player.keys("a<end><enter>Ysolde<down>Agents<down><down>")
        await player.keys(
            "3344433 tier2 armour3 bs3 ws4 ath2 awa2 lea4 med2 per1<down>bolt pistol, chainsword, krak<enter>"
        )
        ysolde = player["Ysolde"]
        assert (player.pressed <= 120, ysolde.stats["leadership"], len(ysolde.weapons)) == (True, 4, 3)


async def test_an_attack_that_hits_takes_at_most_14_keys_with_real_dice():
    async with playing(campaign("wrath-and-glory", PARTY + FOES + "session\nstart first=Agents")) as player:
        await player.keys("d")
        player.pressed = 0
        await follow(player, ("s20N<enter>", "Wrath die first"), ("4=6", "How many 6s"), ("1", "1 spare 6"))
        await follow(player, (" ", "2d6  Extra Damage"), ("53", "Determination"), ("n", "hit, 3 Wounds"))
        assert player.pressed <= 14


async def test_an_evening_with_a_re_roll_a_dying_character_saved_and_a_second_encounter():
    async with playing(campaign("wrath-and-glory", PARTY + FOES)) as player:
        await follow(
            player,
            ("", "A new evening?"),
            ("@", "Ruin 4"),
            ("db<enter>", "Bring in an encounter?"),
            ("<enter><enter>", "Round 1"),
            ("s20B<enter>4=1<enter>", "Wrath re-roll: 7 dice"),
            ("w=4", "4 removed"),
            ("n/n O<enter>4=2<enter>=2", "Does Oda roll Determination"),
            ("n", "Memorable Injury?"),
            ("y3", "dying 0/3"),
            ("n/w", "Medicae"),
            (" ", "6 dice, DN 3: 79%"),
            ("<enter>4=3", "no longer dying"),
            ("n/ps10C<enter>1=0", "Ruin re-roll"),
            (" ", "miss, Perils of the Warp"),
            ("n/o", "stand up"),
            (" ", "no longer prone"),
        )
        assert (player["Oda"].damage, player["Castor"].lasting["wrath"], player["Boyz"].models) == (4, 1, 6)
        await player.command("finish winner=Agents")
        await player.accept_offers()
        await follow(player, ("b<enter>", "Shrine: Cult"), ("1<enter>", "Round 1"))
        assert player["Cult"].in_play
