import pytest

from nin_viz.analysis.evidence import results
from nin_viz.models.catalogue import model_folder
from nin_viz.training.experiments import small_recipes

AGAIN = "Measure it again: see docs/evidence.md."


@pytest.mark.parametrize("name", results.NETWORKS)
def test_the_results_are_of_the_bundled_weights(name):
    assert results.of_network(name).weights_sha256 == results.weights_digest(model_folder(name)), (
        AGAIN
    )


def test_the_small_networks_results_are_of_todays_recipes():
    small = results.of_small_networks()
    recipes = small_recipes.recipes(small.size.width)
    measured = {name: variant.recipe_sha256 for name, variant in small.variants.items()}
    assert measured == {name: small_recipes.digest(each) for name, each in recipes.items()}, AGAIN
