"""The modern network whose feature maps the bundled networks learn to reproduce."""

import torch
from torch import Tensor, nn
from torch.fx.experimental.optimization import fuse
from torch.nn import functional

from nin_viz.errors import InputError
from nin_viz.training.devices import best_device

NAME = "timm/resnet18.a1_in1k"
SIDE = 160
FINE_SHAPE = (256, 10, 10)
COARSE_SHAPE = (512, 5, 5)


class Teacher:
    def __init__(self) -> None:
        try:
            import timm
        except ImportError as error:
            raise InputError(
                "Training needs timm, of the train extra. Install it with: pip install timm"
            ) from error
        try:
            self._net: nn.Module = timm.create_model(NAME.removeprefix("timm/"), pretrained=True)
        except Exception as error:  # The hub's client and its transport each have their own.
            raise InputError(f"{NAME} could not be had from Hugging Face: {error}") from error
        self._device = device = best_device()
        self._net.eval()
        config = timm.data.resolve_model_data_config(self._net)
        self._mean = 255 * torch.tensor(config["mean"], device=device).view(3, 1, 1)
        self._std = 255 * torch.tensor(config["std"], device=device).view(3, 1, 1)
        names = ("conv1", "bn1", "act1", "maxpool", "layer1", "layer2", "layer3", "layer4")
        *early, last = (self._net.get_submodule(name) for name in names)
        self._early = fuse(nn.Sequential(*early)).to(device).to(memory_format=torch.channels_last)
        self._last = fuse(last).to(device).to(memory_format=torch.channels_last)

    @property
    def classifier(self) -> tuple[Tensor, Tensor]:
        """Weight and bias, less their mean over classes, which the softmax ignores."""
        weight, bias = (p.detach() for p in self._net.get_submodule("fc").parameters())
        return weight - weight.mean(0), bias - bias.mean()

    @torch.inference_mode()
    def maps(self, photos: Tensor) -> tuple[Tensor, Tensor]:
        """The fine (`layer3`) and coarse (`layer4`) maps of uint8 photos, (N, H, W, 3)."""
        small = functional.interpolate(
            photos.permute(0, 3, 1, 2), (SIDE, SIDE), mode="bilinear", antialias=True
        )
        fine, coarse = self.maps_of_pixels(small.to(self._device))
        return fine.cpu(), coarse.cpu()

    def maps_of_pixels(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Likewise, of (N, 3, H, W) from 0 to 255, at their own size and on the best device."""
        fine = self._early((pixels - self._mean) / self._std)
        return fine, self._last(fine)
