import pytest

from nin_viz.errors import InputError
from nin_viz.models.importers.labels import read_labels

NAMES = ("tench", "great white shark", "café")
SYNSETS = "n01440764 tench, Tinca tinca\nn01484850 great white shark, man-eater\nn01234567 café"


def read(folder, suffix, text, count=3):
    path = folder / f"labels.{suffix}"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_labels(path, count)


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("txt", SYNSETS),
        ("csv", SYNSETS),
        ("txt", "tench\ngreat white shark \ncafé"),
        ("txt", "0: tench\n1: great white shark\n2: café"),
        ("txt", "2 great white shark\n1 tench\n3 café"),
        ("txt", "id,name\n2,café\n0,tench\n1,great white shark"),
        ("csv", "tench\ngreat white shark\ncafé"),
        ("csv", "Label\ntench\ngreat white shark\ncafé"),
        ("csv", '3,café\n1,tench\n2,"great white shark"\n,'),
        ("csv", "Art;Nummer\ncafé;2\ntench;0\ngreat white shark;1"),
        ("csv", ",0\n0,tench\n1,great white shark\n2,café"),
        ("csv", "n01440764,tench\nn01484850,great white shark\nn01234567,café"),
        ("csv", "id,name,kind,photos\n1,great white shark,a,50\n0,tench,a,9\n2,café,b,7"),
        ("csv", '0,tench\n1,"great\xa0white\nshark"\n2,café'),
        ("tsv", "index\tname\n0\ttench\n1\tgreat white shark\n2\tcafé"),
        ("json", '["tench", "great white shark", "caf\\u00e9"]'),
        ("txt", '{"2": "café", "0": "tench", "1": "great white shark"}'),
        ("json", '{"café": 3, "tench": 1, "great white shark": 2}'),
        ("json", '{"x": 1, "id2label": {"0": "tench", "1": "great white shark", "2": "café"}}'),
        (
            "json",
            '{"0": ["n01440764", "tench"], "1": ["n01484850", "great white shark"],'
            '"2": ["n01234567", "café"]}',
        ),
    ],
)
def test_reads_labels_as_people_save_them(tmp_path, suffix, text, windows):
    if windows:
        text = "\ufeff" + f"{text}\n\n\n".replace("\n", "\r\n")
    assert read(tmp_path, suffix, text) == NAMES


@pytest.mark.parametrize(
    "names",
    [("2", "1", "0"), ("30 mph", "20 mph", "50 mph"), ("a, b", "c, d", "e"), ("crane",) * 3],
)
def test_names_are_kept_as_they_are(tmp_path, names):
    assert read(tmp_path, "txt", "\n".join(names)) == names


def test_indices_sort_as_numbers_and_names_may_repeat(tmp_path):
    text = "{" + ",".join(f'"{index % 10}": {index}' for index in reversed(range(12))) + "}"
    assert read(tmp_path, "json", text, 12) == tuple("012345678901")


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        ("txt", "", "0 names"),
        ("txt", "background\na\nb\nc", "4 names, and the network has 3"),
        ("txt", "a\nb\nc".encode("utf-16"), "UTF-8"),
        ("csv", "name\na\nb", "heading or a class"),
        ("csv", "id,name\n0,a\n1,b", "2 names"),
        ("csv", "0,a\n1,b\n3,c", "2 is missing"),
        ("csv", "0,a\n0,b\n2,c", "1 is missing"),
        ("csv", "0,a\n1,\n2,c", "class 1 .* no name"),
        ("csv", "0,a\n1,b, bee\n2,c", "3 cells"),
        ("csv", "a,x\nb,y\nc,z", "which of the columns"),
        ("csv", "0,2,a\n1,1,b\n2,0,c", "two columns"),
        ("json", '["a", "b"', "not valid JSON"),
        ("json", '["a", null, "c"]', "None is not a name"),
        ("json", '{"a": "x", "b": "y", "c": "z"}', "not a list of names"),
    ],
)
def test_refusals_name_the_cause(tmp_path, suffix, text, cause):
    with pytest.raises(InputError, match=f"labels.{suffix}: .*{cause}"):
        read(tmp_path, suffix, text)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt"):
        read_labels(tmp_path / "absent.txt", 3)
