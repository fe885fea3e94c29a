"""A small army list, as BattleScribe would save it."""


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
# It leaves open who carries the gun, and how far that reaches.
VAGUE_ARMY = ARMY.replace('"upgrade" number="5"', '"upgrade" number="1"').replace('18"', "Unlimited")
