import pytest

from nin_viz.analysis.class_search import search
from nin_viz.analysis.stage import Stage
from nin_viz.models.groups import group_named
from nin_viz.scene import Scene


@pytest.mark.parametrize(
    ("query", "first", "last", "count"),
    [
        (" Dogs", "Chihuahua", "Mexican hairless", 118),
        ("cat", "tabby", "Egyptian cat", 5),
        ("bird", "cock", "albatross", 59),
        ("car", "ambulance", "sports car", 10),
        ("butterflies", "admiral", "lycaenid", 6),
    ],
)
def test_groups_hold_what_their_names_say(nin, query, first, last, count):
    names = [nin.card.labels[index] for index in group_named(nin.card, query)[1]]
    assert (names[0], names[-1], len(names)) == (first, last, count)


def test_a_group_comes_likeliest_first_and_before_mere_name_matches(nin, photo):
    found = search(Stage(Scene(search="dog"), photo))
    logits = nin.run(photo).logits[found.classes[:118]].tolist()
    assert logits == sorted(logits, reverse=True)
    assert {nin.card.labels[i] for i in found.classes[118:]} == {
        "African hunting dog",
        "dogsled",
        "hotdog",
    }


@pytest.mark.parametrize(
    ("query", "names", "loose"),
    [
        ("giant panda", {"giant panda"}, False),
        ("baby Panda", {"giant panda", "lesser panda"}, True),
        ("baby unicorn", set(), False),
    ],
)
def test_single_words_count_only_when_the_whole_query_finds_nothing(
    nin, photo, query, names, loose
):
    found = search(Stage(Scene(search=query), photo))
    assert ({nin.card.labels[i] for i in found.classes}, found.loose) == (names, loose)
