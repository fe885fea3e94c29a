import errno
import os
import sys
from types import SimpleNamespace

import pytest

from companion import disk


@pytest.mark.parametrize(("refusal", "expected"), [(0, ["full"] * 2), (errno.ENOTSUP, ["full", "plain"] * 2)])
def test_macos_is_asked_to_flush_the_drive_for_the_file_and_its_folder(tmp_path, monkeypatch, refusal, expected):
    calls = []

    def fcntl(descriptor, request):
        calls.append(request)
        if refusal:
            raise OSError(refusal, "Not supported")

    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"))
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    disk.write_atomically(tmp_path / "file", b"new")
    # Windows can't open a folder to sync it.
    assert calls == (expected[: len(expected) // 2] if os.name == "nt" else expected)


def test_a_write_that_fails_midway_leaves_the_old_file_and_nothing_else(tmp_path):
    def parts():
        yield b"half"
        raise OSError(errno.ENOSPC, "Full")

    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(OSError, match="Full"):
        disk.write_atomically(tmp_path / "file", parts())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
