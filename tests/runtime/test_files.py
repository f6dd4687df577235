import os
import stat
from pathlib import Path

import pytest

from vqa.errors import OutputError
from vqa.runtime.files import check_writable, replacing, write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and permission bits")


def test_an_interrupted_write_leaves_only_the_old_file(tmp_path):
    write_atomically(path := tmp_path / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@posix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    (real := tmp_path / "real.txt").touch(0o600)
    (link := tmp_path / "link.txt").symlink_to(real)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o600)


@posix_only
@pytest.mark.parametrize("write", [check_writable, lambda path: write_atomically(path, "new")])
def test_what_is_not_a_file_is_never_replaced(tmp_path, write):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "file").touch()
    for name, cause in {"pipe": "a pipe", "": "is a folder", "file/a.txt": "file is not a folder"}.items():
        with pytest.raises(OutputError, match=cause):
            write(tmp_path / name)
    assert (tmp_path / "pipe").is_fifo()


def test_a_locked_file_is_refused_before_the_work(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    (path := tmp_path / "a.csv").touch()
    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(OutputError, match="open in another program"):
        check_writable(path)
