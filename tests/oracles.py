"""Slow, plain readings of the definitions, which share no code with the package."""

import json

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn import functional

from nin_viz.locations import bundled


def lrn(maps, alpha, beta, k, n):
    """Of (..., C, H, W), in float64."""
    a = np.moveaxis(np.asarray(maps, np.float64), -3, 0)
    rows = [
        a[c] / (k + alpha * (a[max(0, c - n // 2) : c + n // 2 + 1] ** 2).sum(0)) ** beta
        for c in range(len(a))
    ]
    return np.moveaxis(np.stack(rows), 0, -3)


def forward(name, pixels, alpha=1e-4, beta=0.75, k=2.0, n=5):
    """Each layer's output for a bundled model's (H, W, 3) input pixels, in plain PyTorch."""
    folder = bundled("pretrained") / name
    card = json.loads((folder / "card.json").read_text())
    weights = {key: w.float() for key, w in load_file(folder / "weights.safetensors").items()}
    x = torch.tensor(pixels - np.float32(card["preprocessing"]["mean"])).permute(2, 0, 1)[None]
    outputs = {}
    for layer in card["layers"]:
        learned = [weights.get(f"{layer['name']}.{part}") for part in ("weight", "bias")]
        match layer["kind"]:
            case "conv":
                x = functional.conv2d(
                    x, *learned, layer["stride"], layer["padding"], 1, layer["groups"]
                )
            case "relu":
                x = x.clamp(min=0)
            case "normalize":
                x = functional.local_response_norm(x, n, alpha * n, beta, k)
            case "max-pool":
                x = functional.max_pool2d(x, layer["kernel"], layer["stride"], layer["padding"])
            case "global-average":
                x = x.mean((2, 3), keepdim=True)
            case "dense":
                x = functional.linear(x.flatten(1), *learned)[..., None, None]
        outputs[layer["name"]] = x[0]
    outputs["logits"] = x.flatten()
    return outputs
