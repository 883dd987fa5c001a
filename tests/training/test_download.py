import subprocess

import pytest

from nin_viz.errors import InputError
from nin_viz.training.datasets import SETS, PhotoSet, Source, credit
from nin_viz.training.download import download


@pytest.fixture
def address(tmp_path, monkeypatch):
    """Of a repository whose photo changed after the version that the set "tiny" names."""
    repository = tmp_path / "someone+photos"
    (repository / "set" / "cats").mkdir(parents=True)

    def git(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        return subprocess.check_output(["git", "-C", repository, *identity, *arguments], text=True)

    git("init", "--quiet")
    for version in ("pinned", "later"):
        for name in ("set/cats/a.JPEG", "set/README.md", "b.jpg"):
            (repository / name).write_text(version)
        git("add", ".")
        git("commit", "--no-gpg-sign", "--message", version)
    inner, root = git("rev-parse", "HEAD~:set", "HEAD~:").split()
    sources = Source("someone/photos", inner, into="part"), Source("someone/photos", root)
    monkeypatch.setitem(SETS, "tiny", PhotoSet("test photos", 3, sources))
    return f"{tmp_path}/{{owner}}+{{name}}"


def test_unpacks_the_photos_of_the_pinned_version(address, tmp_path):
    out = tmp_path / "out"
    download("tiny", out, address)
    files = {p.relative_to(out).as_posix(): p.read_text() for p in out.rglob("*") if p.is_file()}
    names = ("tiny/part/cats/a.JPEG", "tiny/set/cats/a.JPEG", "tiny/b.jpg")
    assert files == dict.fromkeys(names, "pinned")


def test_a_failure_leaves_nothing_behind(address, tmp_path):
    with pytest.raises(InputError, match="git could not get"):
        download("tiny", tmp_path / "out", address + "-missing")
    assert not list((tmp_path / "out").iterdir())


def test_only_a_whole_known_set_is_credited_to_its_repositories():
    assert "github.com/ajschumacher/imagen" in credit("imagenet-samples", 2000)
    assert credit("imagenet-samples", 12) == "12 photos from a folder named imagenet-samples"
