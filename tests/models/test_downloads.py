import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
import timm
import torch
import torchvision

import nin_viz
from nin_viz import InputError
from nin_viz.images.decode import Photo
from nin_viz.models import catalogue
from nin_viz.models.downloads import DOWNLOADS
from tests.browser.driver import free_port
from tests.models.importers.caffe_files import conv, pool, write_model


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NIN_VIZ_CACHE", str(tmp_path / "cache"))
    yield tmp_path / "cache"
    catalogue.listing.cache_clear()


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Points a catalogue entry at the file `served`, on a loopback server."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def point(name, port=server.server_port, keep_checksum=False):
        entry = replace(DOWNLOADS[name], address=f"http://127.0.0.1:{port}/served")
        if not keep_checksum:
            kind = entry.checksum.split(":")[0]
            digest = hashlib.new(kind, (tmp_path / "served").read_bytes()).hexdigest()
            entry = replace(entry, checksum=f"{kind}:{digest}")
        monkeypatch.setitem(DOWNLOADS, name, entry)

    yield point
    server.shutdown()
    server.server_close()


def test_resnet18_from_hugging_face_matches_timm(photo):
    run = nin_viz.load_model("resnet18").run(photo)
    pixels = torchvision.transforms.functional.to_tensor(run.seen.pixels)
    reference = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    config = reference.pretrained_cfg
    with torch.no_grad():
        expected = reference(
            torchvision.transforms.Normalize(config["mean"], config["std"])(pixels)[None]
        )[0]
    torch.testing.assert_close(run.class_maps.mean((1, 2)), expected, rtol=0, atol=1e-3)
    assert run.network.card.labels[run.logits.argmax()] == "macaw"


def test_torchvisions_alexnet_comes_with_progress_and_only_once(tmp_path, offer, photo):
    module = torchvision.models.alexnet().eval()
    torch.save(module.state_dict(), tmp_path / "served")
    offer("torchvision-alexnet")
    shares = []
    catalogue.download("torchvision-alexnet", shares.append)
    assert shares[0] < 0.01
    assert shares == sorted(shares)
    (tmp_path / "served").unlink()
    run = nin_viz.load_model("torchvision-alexnet").run(photo)
    torch.testing.assert_close(run.logits, module(run.output(-1))[0].detach())


def test_a_wrong_checksum_keeps_nothing(tmp_path, offer, cache):
    (tmp_path / "served").write_text("<html>Sign in</html>")
    offer("authors-nin", keep_checksum=True)
    with pytest.raises(InputError, match="wrong checksum"):
        nin_viz.load_model("authors-nin")
    assert not list(cache.iterdir())


def test_without_a_network_it_says_so(offer):
    offer("caffe-alexnet", port=free_port(), keep_checksum=True)
    with pytest.raises(InputError, match=r"could not be reached.*bundled models"):
        nin_viz.load_model("caffe-alexnet")
    assert list(catalogue.cards()) == ["nin-imagenet", "alexnet-imagenet", "nin-cifar10"]


@pytest.mark.parametrize("name", ["caffe-alexnet", "authors-nin"])
def test_a_caffe_entry_becomes_a_listed_model_that_takes_bgr(tmp_path, offer, name):
    only_first = np.zeros((1000, 3, 1, 1), np.float32)
    only_first[:, 0] = 1
    layer = replace(conv("conv1", 3, 1000, 1, "stride: 32", bias=False), blobs=(only_first,))
    specs = [layer, pool("pool", "pool: AVE global_pooling: true")]
    write_model(tmp_path, specs, size=DOWNLOADS[name].size, old=True)[0].rename(tmp_path / "served")
    offer(name)
    blue = Photo(np.full((9, 9, 3), (0, 0, 200), np.uint8))
    assert nin_viz.load_model(name).run(blue).logits[0].item() == pytest.approx(200 - 104.007)
    assert catalogue.cards()[name].labels[0] == "tench"
