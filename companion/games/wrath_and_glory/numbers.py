"""The ruleset's settings and numbers."""

from typing import Annotated, Literal

from msgspec import Meta

from companion.dice.notation import Dice
from companion.games.wrath_and_glory.vocabulary import SIDES
from companion.rulebook import schema
from companion.rulebook.schema import Section, about, whole

Scores = Annotated[list[Annotated[int, Meta(ge=0, le=9)]], Meta(min_length=SIDES, max_length=SIDES)]


class Settings(schema.Settings, kw_only=True):
    criticals: Annotated[Literal["table", "simple"], about("table rolls a d66; simple gives extra ED instead")]
    players: Annotated[int, whole(0, 99, "Players, for the cap on Glory; 0 counts the fighters without npc")]
    starting_ammo: Annotated[int, whole(0, 999, "The Ammo of a new fighter")]
    unarmed_ed: Annotated[int, whole(0, 99, "ED of a blow without a weapon, whose damage is Strength")]
    glory_dice: Annotated[int, whole(0, 99, "Ours: the dice that one Glory buys")] = 1
    glory_damage: Annotated[int, whole(0, 99, "Ours: the damage that one Glory buys")] = 1
    medicae_dn: Annotated[int, whole(0, 99, "Ours: the DN of Medicae on a patient")] = 3
    medicae_wounds: Annotated[int, whole(0, 99, "Ours: the Wounds that Medicae heals")] = 1
    medicae_per_shift: Annotated[int, whole(0, 99, "Ours: the further Wounds that it heals for each Shift")] = 1
    threats: Annotated[
        Literal["out", "dying"], about("Ours: over its Max Wounds a threat is out for good, or Dying like a character")
    ] = "out"


class Numbers(Section, kw_only=True):
    icons: Annotated[Scores, about("The Icons of each face, from 1 to 6")]
    brutal_icons: Annotated[Scores, about("What each face of a Brutal weapon's ED scores")]
    test_dn: Annotated[int, whole(0, 99, "The DN of a test where none is given")]
    short_range_dice: Annotated[int, whole(0, 99, "Extra dice at short range")]
    long_range_defence: Annotated[int, whole(0, 99, "Added to Defence at long range")]
    aim_dice: Annotated[int, whole(0, 99, "Extra dice for Aim")]
    sniper_dice: Annotated[int, whole(0, 99, "Further dice for Aim with a Sniper weapon")]
    cover_defence: Annotated[int, whole(0, 99, "Added to Defence in cover")]
    full_cover_defence: Annotated[int, whole(0, 99, "Added to Defence in full cover")]
    wounded_dn: Annotated[int, whole(0, 99, "Added to the DN of a fighter with any Wounds")]
    engaged_dn: Annotated[int, whole(0, 99, "Added to the DN of a shot while engaged")]
    heavy_dn: Annotated[int, whole(0, 99, "Added to the DN for a weapon that is too Heavy")]
    extra_target_dn: Annotated[int, whole(0, 99, "Added to the DN for each target after the first")]
    tie_shock: Annotated[int, whole(0, 99, "Shock where damage equals Resilience")]
    critical_wounds: Annotated[int, whole(0, 99, "Wounds from a Critical Hit that doesn't beat Resilience")]
    simple_critical_ed: Annotated[int, whole(0, 99, 'Extra ED for a Critical Hit when criticals is "simple"')]
    throw_per_strength: Annotated[int, whole(0, 99, "Metres that a thrown weapon reaches per point of Strength")]
    blast_dn: Annotated[int, whole(0, 99, "The DN to place a Blast")]
    scatter_per_pip: Annotated[int, whole(0, 99, "Metres that a Blast scatters per pip of its second die")]
    dodge_resilience: Annotated[int, whole(0, 99, "Resilience that a dodge gives besides its Icons")]
    undodgeable_blast: Annotated[int, whole(1, 9999, "The smallest Blast rating that is too big to dodge")]
    widest_dodge: Annotated[int, whole(0, 9999, "The largest radius that can be dodged, in metres")]
    reload_ammo: Annotated[int, whole(0, 99, "Ammo that a reload costs")]
    throw_ammo: Annotated[int, whole(0, 99, "Ammo that throwing a single-use weapon costs")]
    fire_wounds: Annotated[Dice, about("Mortal Wounds as the turn of a fighter on fire starts")]
    least_glory_cap: Annotated[int, whole(0, 999, "The cap on Glory, however few the players")]
    glory_over_players: Annotated[int, whole(0, 999, "Added to the number of players for the cap on Glory")]
    session_wrath: Annotated[int, whole(0, 99, "A character's Wrath after session or rest")] = 2
    ruin_cap_per_player: Annotated[int, whole(0, 99, "From the first session on, the cap on Ruin for each player")] = 2
    charge_dice: Annotated[int, whole(0, 99, "Extra dice for a Charge")] = 1
    least_charge: Annotated[int, whole(0, 99, "The shortest Charge, in metres")] = 4
    run_speeds: Annotated[int, whole(0, 99, "A Run or a Charge goes this many times Speed")] = 2
    sprint_speeds: Annotated[int, whole(0, 99, "A Sprint goes this many times Speed")] = 3
    all_out_dice: Annotated[int, whole(0, 99, "Extra dice for an All-Out Attack")] = 2
    surprise_dice: Annotated[int, whole(0, 99, "Extra dice for a Surprise Attack")] = 2
    surprise_ed: Annotated[int, whole(0, 99, "Extra ED for a Surprise Attack")] = 2
    full_defence: Annotated[int, whole(0, 99, "Defence that Full Defence gives besides its Icons")] = 1
    jam_dn: Annotated[int, whole(0, 99, "The DN of Tech to clear a jam, on screen")] = 2
    perils_step: Annotated[int, whole(0, 99, "Added to the roll for Perils for each 1 after the first")] = 10
    deny_dn: Annotated[int, whole(0, 99, "Added to a power's DN and Shifts to Deny the Witch")] = 2
    ruin_shock: Annotated[Dice, about("The Shock that one Ruin takes off a threat")] = Dice.parse("d3+3")
    fall_step: Annotated[int, whole(1, 999, "A fall of this many metres is 1 Mortal Wound")] = 5
    fall_wounds: Annotated[Dice, about("Mortal Wounds for each further step of a fall")] = Dice.parse("d3")
