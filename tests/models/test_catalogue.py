import shutil

import pytest
import torch
from torchvision.models import AlexNet_Weights

import nin_viz
from nin_viz import LRN, InputError
from nin_viz.images.samples import load_sample, samples
from nin_viz.locations import bundled
from nin_viz.models.catalogue import cards
from nin_viz.models.downloads import cache_folder


def test_the_bundled_models_fit_in_50_mb():
    assert sum(path.stat().st_size for path in bundled("pretrained").rglob("*")) < 50e6


def test_nin_has_the_authors_parameter_count(nin):
    assert sum(weight.numel() for weight in nin.parameters()) == 7_595_176


def test_labels_are_in_imagenets_standard_order(model):
    assert list(model.card.labels) == AlexNet_Weights.IMAGENET1K_V1.meta["categories"]


@pytest.mark.parametrize("norm", [LRN(alpha=1e-3), LRN(beta=1), LRN(k=6), LRN(n=15)])
@pytest.mark.parametrize("sample", ["espresso", "koala", "red-panda"])
def test_each_slider_changes_the_pattern_beyond_a_rescaling(model, sample, norm):
    run = model.run(load_sample(sample))
    maps = (each.activations["norm1"].flatten() for each in (run, run.with_norm(norm)))
    assert (1 - torch.cosine_similarity(*maps, dim=0) ** 2).sqrt() >= 0.03


@pytest.mark.parametrize("name", cards())
def test_few_channels_are_dead(name):
    network = nin_viz.load_model(name)
    runs = [network.run(load_sample(sample)) for sample in samples()]
    for layer in network.card.insertion_points:
        if runs[0].activations[layer].shape[1] > 1:  # a dense unit may rest on ten photos
            peaks = torch.stack([run.activations[layer].amax((1, 2)) for run in runs]).amax(0)
            assert (peaks == 0).float().mean() < 0.02, layer


def test_the_cifar_nin_has_the_papers_layers_and_standard_classes():
    network = nin_viz.load_model("nin-cifar10")
    assert sum(weight.numel() for weight in network.parameters()) == 966_986
    assert (
        " ".join(network.card.labels)
        == "airplane automobile bird cat deer dog frog horse ship truck"
    )
    run = network.run(load_sample("macaw"))
    assert run.class_maps.shape == (10, 8, 8)
    torch.testing.assert_close(run.class_maps.mean((1, 2)), run.logits)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(bundled("pretrained") / "nin-imagenet", tmp_path / "my model")


def test_a_folder_loads_as_an_editor_saves_its_card(folder, photo):
    nin = nin_viz.load_model("nin-imagenet")
    card = folder / "card.json"
    card.write_text(card.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert torch.equal(nin_viz.load_model(str(folder)).run(photo).logits, nin.run(photo).logits)


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("card.json", lambda data: data[:99], "not a valid card"),
        ("card.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "format"),
        ("card.json", lambda data: data.replace(b'"kernel": 11', b'"kernel": 9'), "conv1"),
        ("card.json", lambda data: data.replace(b'"tench",', b""), "999 labels"),
        ("weights.safetensors", lambda data: data[:5000], "cut short"),
    ],
)
def test_a_damaged_folder_is_refused_with_the_cause(folder, file, damage, message):
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(InputError, match=message):
        nin_viz.load_model(folder)


def test_a_tilde_means_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    nin_viz.save_model(nin_viz.load_model("nin-cifar10"), "~/mine")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert nin_viz.load_model("~/mine").card.title == "NIN for CIFAR-10"
    monkeypatch.setenv("NIN_VIZ_CACHE", "~/cache")
    assert cache_folder() == tmp_path / "home" / "cache"


def test_an_unknown_name_lists_the_catalogue():
    with pytest.raises(InputError, match="nin-imagenet, alexnet-imagenet"):
        nin_viz.load_model("nin")
