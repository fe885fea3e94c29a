import io
import json
import subprocess
import sys

import pytest

from companion.cli import main

SCRIPT = "# two fighters\nadd Zoë side=a profile=trooper\nadd B side=b\n\nshoot Zoë B 5 dice=1,2,9\n"


@pytest.fixture
def companion(capsys, monkeypatch):
    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(list(map(str, words)))
        except SystemExit as usage:
            status = usage.code
        return status, *capsys.readouterr()

    assert run("new", "Test", "--ruleset", "flesh-wound")[0] == 0
    return run


def replies(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("from_file", [True, False])
def test_a_script_gives_one_json_object_per_command_however_it_was_saved(companion, tmp_path, encoding, from_file):
    data = SCRIPT.replace("\n", "\r\n").encode(encoding)
    (tmp_path / "script.txt").write_bytes(data)
    status, out, err = companion("run", "test", tmp_path / "script.txt" if from_file else "-", "--json", stdin=data)
    *_, shot = replies(out)
    assert (status, err, len(replies(out)), shot["result"]) == (0, "", 3, {"hits": 2})
    assert shot["rolls"] == [{"for": "to hit", "sides": 10, "faces": [1, 2, 9], "typed": True}]
    assert shot["log"][0].startswith("Zoë shoots B")


def test_a_refusal_stops_the_script_unless_it_is_to_keep_going(companion):
    script = b"next\nnonsense\nroll 1\n"
    status, out, _ = companion("run", "test", "--json", stdin=script)
    assert (status, [reply["kind"] for reply in replies(out)]) == (1, ["rule"])
    status, out, _ = companion("run", "test", "--json", "--keep-going", stdin=script)
    assert (status, [reply.get("kind") for reply in replies(out)]) == (1, ["rule", "input", None])


def test_without_json_a_refusal_names_its_line_and_the_way_out(companion):
    _, _, err = companion("run", "test", stdin=b"add A side=a profile=trooper\nreload A\n")
    assert err.startswith("line 2: ")
    assert "force" in err


def test_seed_and_strict_dice(companion):
    first, second = (companion("run", "test", "--seed", 3, stdin=b"roll 9d20") for _ in range(2))
    assert first == second
    assert companion("run", "test", "--strict-dice", stdin=b"roll d6")[0] == 1


def test_run_says_when_the_ruleset_file_has_changed(companion, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text('extends = "flesh-wound"', encoding="utf-8")
    companion("new", "Club", "--ruleset", house)
    house.write_text('extends = "flesh-wound"\nunit = "m"', encoding="utf-8")
    assert "rules update" in companion("run", "club", stdin=b"show")[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("new", "test", "--ruleset", "flesh-wound"), "already a campaign"),
        (("new", "x", "--ruleset", "flesh-wond"), 'did you mean "flesh-wound"'),
        (("new", "x", "--ruleset", "gone.toml"), "Can't read gone.toml"),
        (("run", "tes"), 'did you mean "Test"'),
        (("run", "tset"), 'did you mean "Test"'),
        (("run", "test", "gone.txt"), "Can't read gone.txt"),
        (("play", "test"), "needs a terminal"),
        (("demo", "chess"), "no demo"),
        (("roll", "d0"), "side"),
        (("rulesets", "check", "gone.toml"), "Can't read"),
    ],
)
def test_bad_input_is_one_message_and_status_1(companion, words, message):
    status, out, err = companion(*words)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_wrong_usage_is_status_2(companion):
    assert [companion(*words)[0] for words in (("new", "x"), ("fly",), ("run",))] == [2, 2, 2]


def test_list_rulesets_roll_and_paths(companion, home):
    assert companion("list")[1].startswith("Test  (flesh-wound, 0 fighters")
    assert "Wrath & Glory" in companion("rulesets")[1]
    assert "is sound" in companion("rulesets", "check", "coreheim")[1]
    assert companion("roll", "2d1", "+", "3")[1].endswith("= 5\n")
    assert str(home / "campaigns") in companion("paths")[1]


@pytest.mark.parametrize("words", [["roll", "d6"], ["list"], ["run", "test", "-"]])
def test_commands_without_a_screen_never_import_textual(companion, words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "companion", *words],
        input="show",
        capture_output=True,
        text=True,
        check=True,
    )
    assert "companion.cli" in done.stderr
    assert "textual" not in done.stderr
