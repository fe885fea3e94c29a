import io
import json
import zipfile

import pytest

from companion import limits
from companion.engine.army_list import ArmyList, Selection, StatLine
from companion.errors import InputError
from companion.exchange.rosters.battlescribe import read_army_list

OLD = """<forces><force><categories><category name="Troops"><selections>
  <selection name="Wardens" type="unit" number="1"><rules><rule name=" Stubborn"/></rules><selections>
    <selection name="Warden" type="model" number="4"><profiles><profile name="Warden" type="Unit">
      <characteristics><characteristic name="BS" value="3"/></characteristics>
    </profile></profiles></selection>
  </selections></selection>
</selections></category></categories></force></forces>"""
NEW = """<forces><force><forces><force><selections>
  <selection name="Wardens" type="unit" number="1"><rules><rule name="Stubborn"/></rules><selections>
    <selection name="Warden" type="model" number="4"><profiles>
      <profile name="Warden" typeName="Unit">
        <characteristics><characteristic name="BS"> 3 </characteristic></characteristics>
      </profile>
      <profile name="Mounted Warden" typeName="Unit" hidden="true"/>
    </profiles></selection>
  </selections></selection>
</selections></force></forces></force></forces>"""
WARDEN = Selection("Warden", "model", 4, [StatLine("Warden", "Unit", {"BS": "3"})])
READ = ArmyList("Höst", "Some Game", [Selection("Wardens", "unit", 1, [], {"Stubborn": ""}, [WARDEN])])


def roster(body, encoding="utf-8"):
    root = 'roster xmlns="http://www.battlescribe.net/schema/rosterSchema" name="Höst" gameSystemName="Some Game"'
    return f'<?xml version="1.0" encoding="{encoding}"?><{root}>{body}</roster>'.encode(encoding)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


READABLE = {
    "version 1": roster(OLD),
    "version 2": roster(NEW),
    "version 2.01": roster(NEW.replace("typeName", "profileTypeName")),
    "UTF-16": roster(NEW, "utf-16"),
    "byte order mark": b"\xef\xbb\xbf" + roster(NEW),
    "saved again as Windows-1252": roster(NEW).decode().encode("cp1252"),
    "zipped": zipped({"host.ros": roster(OLD), "__MACOSX/._host.ros": b"\0", "notes.txt": b""}),
}
UNREADABLE = {
    "isn't a readable": roster(NEW)[:-20],
    "no element found": b"",
    "not a BattleScribe roster": b"<html/>",
    "a catalogue": zipped({"orks.cat": b"<catalogue/>"}),
    "empty roster": roster("<forces/>"),
    "document type": b'<!DOCTYPE roster [<!ENTITY a "b">]><roster name="&a;"/>',
    "damaged": zipped({"host.ros": roster(NEW)})[:-30],
    "not of one roster": zipped({"a.ros": roster(NEW), "b.ros": roster(OLD)}),
    "unzip it": zipped({"a.ros": roster(NEW)}, zipfile.ZIP_BZIP2),
    '"many" as the number': roster(NEW.replace('"4"', '"many"')),
    "nested": roster("<selections><selection>" * 2000 + "</selection></selections>" * 2000),
}


@pytest.mark.parametrize("form", READABLE)
def test_every_form_of_a_roster_reads_the_same(form):
    assert read_army_list(READABLE[form], "host.rosz") == READ


@pytest.mark.parametrize("reason", UNREADABLE)
def test_anything_else_is_refused_with_its_name_and_the_reason(reason):
    with pytest.raises(InputError, match=f"^host.rosz .*{reason}"):
        read_army_list(UNREADABLE[reason], "host.rosz")


@pytest.mark.parametrize(("spelled", "points"), [("0.0", 0), ("-5.0", 0), ("0.5", 0.5), ("10", 10)])
def test_a_selection_has_its_points(spelled, points):
    old = f'<selections><selection points="{spelled}"/></selections>'
    new = f'<selections><selection><costs><cost value="0"/><cost value="{spelled}"/></costs></selection></selections>'
    assert [each.points for each in read_army_list(roster(old + new), "host.ros").selections] == [points] * 2


def test_xml_and_json_keep_the_same_texts_categories_names_and_notes():
    xml = """<forces><force><rules><rule name="Oath"><description>Hold fast.</description></rule></rules><selections>
      <selection name="Wardens" type="unit" number="2" customName="Third Watch"><customNotes>Gate</customNotes>
        <rules><rule name="Stubborn"><description>Never runs.</description></rule>
        <rule name="Old" hidden="true"/></rules>
        <profiles><profile name="Ward" typeName="Ability"><characteristics>
          <characteristic name="Text">It glows.</characteristic><characteristic name="Cost"/>
        </characteristics></profile></profiles>
        <categories><category name="Infantry"/></categories><costs><cost name="pts" value="45.0"/></costs>
      </selection></selections></force></forces>"""
    ward = {"name": "Ward", "typeName": "Ability", "characteristics": [{"name": "Text", "$text": "It glows."}]}
    ward["characteristics"].append({"name": "Cost"})
    unit = {"name": "Wardens", "type": "unit", "number": 2, "customName": "Third Watch", "customNotes": "Gate"}
    unit |= {"rules": [{"name": "Stubborn", "description": "Never runs."}, {"name": "Old", "hidden": True}]}
    unit |= {"profiles": [ward], "categories": [{"name": "Infantry"}], "costs": [{"name": "pts", "value": 45}]}
    force = {"rules": [{"name": "Oath", "description": "Hold fast."}], "selections": [unit]}
    as_json = json.dumps({"roster": {"name": "Höst", "gameSystemName": "Some Game", "forces": [force]}}).encode()
    lines = [StatLine("Ward", "Ability", {"Text": "It glows.", "Cost": ""})]
    wardens = Selection(
        "Wardens", "unit", 2, lines, {"Stubborn": "Never runs."}, [], 45, ["Infantry"], "Third Watch", "Gate"
    )
    expected = ArmyList("Höst", "Some Game", [wardens], {"Oath": "Hold fast."})
    assert read_army_list(roster(xml), "host.ros") == read_army_list(as_json, "host.json") == expected


def test_the_size_limit_holds_after_unzipping(monkeypatch):
    monkeypatch.setattr(limits, "ROSTER_BYTES", 5_000)
    small = zipped({"host.ros": roster(NEW + " " * 50_000)})
    assert len(small) < 5_000
    with pytest.raises(InputError, match="limit of 5,000 bytes"):
        read_army_list(small, "host.rosz")
