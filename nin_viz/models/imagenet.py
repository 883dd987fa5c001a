"""ImageNet's 1,000 classes."""

import re
from functools import cache
from pathlib import Path

WORDNET_ID = re.compile(r"n\d{8}")


@cache
def wordnet_classes() -> dict[str, int]:
    """The class index of each WordNet id: its position among the sorted ids."""
    ids = Path(__file__).with_name("wordnet_ids.txt").read_text().split()
    return {wordnet_id: index for index, wordnet_id in enumerate(ids)}


def labels() -> tuple[str, ...]:
    from torchvision.models import AlexNet_Weights  # slow, and evaluation does not need it

    return tuple(AlexNet_Weights.IMAGENET1K_V1.meta["categories"])
