"""A model folder: `card.json` beside `weights.safetensors`."""

import os
from collections.abc import Mapping
from pathlib import Path

import torch
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from nin_viz.errors import InputError
from nin_viz.models.card import Card
from nin_viz.models.network import Network
from nin_viz.records import first_problem

CARD = "card.json"
WEIGHTS = "weights.safetensors"


def read_card(folder: Path) -> Card:
    path = folder / CARD
    try:
        return Card.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text.") from error
    except ValidationError as error:
        raise InputError(f"{path} is not a valid card. {first_problem(error)}") from error


def read_network(folder: Path) -> Network:
    card, path = read_card(folder), folder / WEIGHTS
    try:
        weights = load_file(path)
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path} is missing, cut short or not safetensors: {error}") from error
    try:
        return Network(card, weights)
    except (RuntimeError, KeyError, ValueError) as error:
        raise InputError(f"{path} does not fit the layers in {CARD}. {error}") from error


def save_model(network: Network, folder: str | os.PathLike[str]) -> None:
    """In full precision, so that it keeps matching the file that it came from."""
    write_model(Path(folder).expanduser(), network.card, network.state_dict(), torch.float32)


def write_model(
    folder: Path, card: Card, weights: Mapping[str, Tensor], precision: torch.dtype = torch.float16
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stored = {name: weight.to(precision).contiguous() for name, weight in weights.items()}
    (folder / WEIGHTS).write_bytes(save(stored))
    # Last, since its presence marks a model folder.
    write_card(folder, card)


def write_card(folder: Path, card: Card) -> None:
    text = card.model_dump_json(indent=1, exclude_none=True, by_alias=True)
    (folder / CARD).write_text(text + "\n", encoding="utf-8")
