import pytest

from nin_viz.errors import InputError
from nin_viz.models import imagenet
from nin_viz.training.answers import LabelsFile, from_folders

LABELS = ("cat", "Cardigan", "cardigan", "sea lion")


def read(folder, content):
    (folder / "é.jpg").touch()
    (folder / "labels.csv").write_bytes(content)
    return LabelsFile(folder / "labels.csv").answers(folder, LABELS)


@pytest.mark.parametrize(
    "content",
    [
        "file,class,boxes\né.jpg,3,0 1;2 3;4 5\nb/c.jpg,cardigan,\n".encode(),
        "Class; File\r\nSea lion;é.jpg\r\n;\r\n2;b\\c.jpg\r\n\r\n".encode("utf-8-sig"),
        'sep=;\r\n"file";"class"\r\n"é.jpg";"3"\r\n"b/c.jpg";"2"'.encode("cp1252"),
        "file\tclass\ré.jpg\tsea_lion\rb/c.jpg\t2\r".encode("utf-16"),
    ],
)
def test_reads_what_spreadsheets_save(tmp_path, content):
    assert read(tmp_path, content) == {"é.jpg": 3, "b/c.jpg": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "columns file and class"),
        ("name,label\né.jpg,1", "columns file and class"),
        ("file,class\n\né.jpg", "line 3: the file or the class is missing"),
        ("file,class\né.jpg,4", "0 to 3"),
        ("file,class\né.jpg,n01440764", "not a label"),
        ("file,class\né.jpg,sealion", "Did you mean 'sea lion'"),
        ("file,class\né.jpg,CARDIGAN", r"fits the classes \[1, 2\]"),
        ("file,class\né.jpg,1\né.jpg,2", "listed twice"),
        ("file,class\nelsewhere.jpg,1", "lists no file"),
    ],
)
def test_says_what_is_wrong_with_a_csv(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text.encode())


def test_sub_folders_name_imagenets_classes(tmp_path):
    expected = {"n01440764/a.jpg": 0, "n15075141_tissue/x/b.PNG": 999, "giant_panda/c.webp": 388}
    for name in [*expected, "giant_panda/notes.txt", ".thumbnails/d.jpg"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert from_folders(tmp_path, imagenet.labels()) == expected
