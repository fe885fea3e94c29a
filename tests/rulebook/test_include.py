import os
import shutil

import pytest

from companion import limits, paths
from companion.referee import campaigns
from companion.rulebook.files import shipped_file


def load(include, own="", **parts):
    folder = paths.rulesets_folder()
    (folder / "parts").mkdir(parents=True, exist_ok=True)
    for name, text in parts.items():
        (folder / "parts" / f"{name}.toml").write_text(text, encoding="utf-8-sig")
    (folder / "club.toml").write_text(f'extends = "flesh-wound"\ninclude = {include}\n{own}', encoding="utf-8")
    return campaigns.load_ruleset("club")


def test_parts_merge_in_order_under_the_files_own_keys():
    ruleset = load(
        """["parts/a.toml", 'parts\\b.toml']""",
        'name = "Own"',
        a='name = "A"\nprofiles.scav = { bs = 4, health = 2 }',
        b="profiles.scav.bs = 5",
    )
    assert ruleset.faults == []
    assert (ruleset.name, ruleset.document["profiles"]["scav"]) == ("Own", {"bs": 5, "health": 2})
    assert "include" not in ruleset.document


def test_a_fault_names_the_part_that_holds_it():
    ruleset = load('["parts/a.toml", "parts/b.toml"]', a='profiles.scav.bs = "x"', b="profiles.other.bs = 4")
    assert [fault.split(": ")[:2] for fault in ruleset.faults] == [["a.toml", "profiles.scav.bs"]]


@pytest.mark.parametrize(
    ("include", "part", "words"),
    [
        ('["../a.toml"]', "", "must be a .toml file in this file's folder"),
        ('["/parts/a.toml"]', "", "must be a .toml file in this file's folder"),
        ('["C:a.toml"]', "", "must be a .toml file in this file's folder"),
        ('["parts/a.txt"]', "", "must be a .toml file"),
        ('["parts/gone.toml"]', "", "put it there"),
        ('["club.toml"]', "", "read twice"),
        ("3", "", "must be a list of files"),
        (str(["parts/a.toml"] * (limits.RULESET_PARTS + 1)), "", "at most 50 files"),
        ('"parts/a.toml"', 'include = ["parts/a.toml"]', "move it to club.toml"),
        ('"parts/a.toml"', "name = ", "a.toml is not valid TOML"),
    ],
)
def test_a_bad_include_says_what_to_do(include, part, words):
    assert words in load(include, a=part).faults[0]


def test_the_parts_share_one_limit_of_size():
    half = "#" * (limits.RULESET_BYTES // 2 + 1)
    assert "trim them" in load('["parts/a.toml", "parts/b.toml"]', a=half, b=half).faults[0]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "elsewhere.toml").write_text('name = "Elsewhere"')
    load("[]")
    (paths.rulesets_folder() / "parts" / "link.toml").symlink_to(tmp_path / "elsewhere.toml")
    assert "leads out" in load('["parts/link.toml"]').faults[0]


def test_a_part_beside_its_ruleset_is_not_listed():
    load('["beside.toml"]')
    (paths.rulesets_folder() / "beside.toml").write_text("profiles.scav.bs = 4")
    assert [(each.id, each.faults) for each in campaigns.rulesets() if not each.shipped] == [("club", [])]


def test_a_copy_of_a_shipped_file_finds_the_shipped_parts():
    paths.rulesets_folder().mkdir(parents=True)
    shutil.copy(shipped_file("coreheim"), paths.rulesets_folder() / "ours.toml")
    assert campaigns.load_ruleset("ours").sound().document == campaigns.load_ruleset("coreheim").document
