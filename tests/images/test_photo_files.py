from nin_viz.images.photo_files import photo_names


def test_linked_folders_are_read_once_and_hidden_ones_never(tmp_path):
    for name in ("set/cats/a.jpg", "set/.thumbs/b.jpg", "set/cats/._a.jpg", "elsewhere/c.PNG"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    folder = tmp_path / "set"
    (folder / "dogs").symlink_to(tmp_path / "elsewhere")
    (folder / "cats/loop").symlink_to(folder)
    assert photo_names(folder) == ["cats/a.jpg", "dogs/c.PNG"]
    assert photo_names(folder, linked_folders=False) == ["cats/a.jpg"]
