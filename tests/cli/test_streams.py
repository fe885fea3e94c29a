"""Input in other encodings, and output that can't be written."""

import errno
import io
import os
import sys

import pytest

from companion.cli import main, script_input
from companion.storage import library
from companion.storage.store import peek
from companion.text import decode


@pytest.fixture(autouse=True)
def campaign(capsys):
    main(["new", "Test", "--ruleset", "flesh-wound"])
    capsys.readouterr()


def pipe_in(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def names():
    return [fighter.name for fighter in peek(library.find("Test")).state.fighters.values()]


class Unwritable(io.StringIO):
    def __init__(self, code):
        super().__init__()
        self.code = code

    def flush(self):
        raise OSError(self.code, os.strerror(self.code))


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EPIPE, errno.EINVAL])
@pytest.mark.parametrize("flags", [[], ["--json"], ["--keep-going"]])
def test_a_result_that_cannot_be_shown_is_said_to_be_saved(monkeypatch, capsys, home, code, flags):
    pipe_in(monkeypatch, b"add A side=a\nadd B side=b\n")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Unwritable(code))
        assert main(["run", "Test", *flags]) == 1
    assert "Line 1 was done and saved. No later line was run." in capsys.readouterr().err
    assert (names(), (home / "errors.log").exists()) == (["A"], False)


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["new", "Other", "--ruleset", "coreheim"], errno.ENOSPC, "The campaign was created."),
        (["list"], errno.ENOSPC, "Send it somewhere else."),
        (["list"], errno.EINVAL, ""),
    ],
)
def test_other_commands_say_what_became_of_their_work(monkeypatch, capsys, words, code, said):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Unwritable(code))
        assert main(words) == 1
    complaint = capsys.readouterr().err
    assert said in complaint if said else not complaint


def test_a_pipe_gets_utf_8_whatever_the_code_page(monkeypatch):
    pipe_in(monkeypatch, "add Łuk side=a\ndamage Łuk 1".encode())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", piped := io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
        main(["run", "Test"])
    assert "Łuk: health 6 → 5" in piped.buffer.getvalue().decode()


@pytest.mark.parametrize("console", ["", "cp850"])
@pytest.mark.parametrize("encoding", ["cp850", "cp1252", "utf-8"])
def test_piped_names_are_saved_as_they_were_typed(monkeypatch, console, encoding):
    wanted = ["José", "Zoë", "Jürgen", "Björn", "Søren", "Niño", "Renée", "Hélène"]
    monkeypatch.setattr(script_input, "_console_page", lambda: console)
    pipe_in(monkeypatch, "".join(f"add {name} side=a\r\n" for name in wanted).encode(encoding))
    assert (main(["run", "Test"]), names()) == (0, wanted)


def test_a_code_page_that_is_only_a_guess_is_told(monkeypatch, capsys):
    monkeypatch.setattr(script_input, "_console_page", lambda: "cp850")
    pipe_in(monkeypatch, "add Strauß side=a".encode("cp850"))
    main(["run", "Test"])
    assert 'read as cp850: "Strauß"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("Łuk ".encode() + b"Jos\xe9", "Łuk José"),
        (b"\xef\xbb\xbfJos\xe9", "José"),
        ("„Gruß“ CAFÉ…".encode("cp1252"), "„Gruß“ CAFÉ…"),
        ("Иван “x”".encode() + b" \x80\x92", "Иван “x” €’"),
    ],
)
def test_stray_bytes_are_read_alone(data, text):
    assert decode(data) == text
