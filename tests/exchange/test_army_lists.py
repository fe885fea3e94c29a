import io
import zipfile


def profile(name, kind, **values):
    cells = "".join(f'<characteristic name="{key}">{value}</characteristic>' for key, value in values.items())
    return f'<profile name="{name}" typeName="{kind}"><characteristics>{cells}</characteristics></profile>'


SCOUT = profile("Scout", "Unit", WS=3, BS=3, S=3, T=3, W=1, I=3, A=1, Ld=7, Save="5+")
SPARK_GUN = profile("Spark gun", "Weapon", Range='18"', Strength=3, AP=6, Type="Assault 2")
ARMY = f"""<?xml version="1.0" encoding="UTF-8"?>
<roster name="Outriders" gameSystemName="Warhammer 40,000 7th Edition" battleScribeVersion="2.03">
<forces><force name="Patrol"><selections>
  <selection name="Scouts" type="model" number="5"><profiles>{SCOUT}</profiles><selections>
    <selection name="Spark gun" type="upgrade" number="5"><profiles>{SPARK_GUN}</profiles></selection>
  </selections></selection>
</selections></force></forces></roster>"""


def test_an_army_list_joins_under_its_own_name_with_its_weapons_as_one_undo_step(players, sheet):
    table, zipped = players("fluffhammer"), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("army.ros", ARMY)
    table.do(f"import {sheet(zipped.getvalue(), 'misnamed.csv')}")
    scouts = table["Scouts"]
    assert (scouts["side"], scouts["models"], list(scouts["weapons"])) == ("Outriders", 5, ["spark-gun"])
    assert list(table.referee.state.house["weapons"]) == ["spark-gun"]
    table.do("undo")
    assert (table.referee.state.fighters, table.referee.state.house) == ({}, {})


def test_the_screen_asks_for_a_side_and_offers_the_lists_name_first(players, sheet):
    table = players("fluffhammer")
    table.do("add Guard side=Blue")
    (ask,) = table.asked(f"import {sheet(ARMY, 'army.ros')}", ['"Blue"'])
    assert [choice.label for choice in ask.choices][:2] == ["Outriders", "Blue"]
    assert table["Scouts"]["side"] == "Blue"


def test_a_game_without_a_conversion_refuses_an_army_list(table, sheet):
    assert "Flesh Wound!" in table.refused(f"import {sheet(ARMY, 'army.ros')} side=Red")
