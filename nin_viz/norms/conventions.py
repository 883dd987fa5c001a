"""How each framework writes LRN's settings. The same numbers mean different layers in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nin_viz.errors import InputError
from nin_viz.norms.base import require_count, require_number
from nin_viz.norms.lrn import LRN


class Numbers(NamedTuple):
    """As one convention writes them."""

    alpha: float
    beta: float
    k: float
    window: int


@dataclass(frozen=True)
class Convention:
    title: str
    names: tuple[str, str, str, str]  # of the four numbers
    template: str
    defaults: Numbers
    even_window: str  # what it does with an even n
    divides_alpha: bool = True
    takes_radius: bool = False
    allows_even: bool = False

    def parse(self, texts: Sequence[str]) -> Numbers:
        """The four numbers as they were typed."""
        values = []
        for name, text in zip(self.names, texts, strict=True):
            if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text.strip()):
                raise InputError(
                    f"{name}: that comma could mark decimals or thousands. Use a point."
                )
            try:
                values.append(float(text.strip().rstrip(",").replace(",", ".").replace("−", "-")))
            except ValueError:
                raise InputError(f"{name} must be a number, not {text!r}.") from None
        alpha, beta, k, window = values
        if not window.is_integer():
            raise InputError(f"{self.names[3]} must be a whole number, not {texts[3]!r}.")
        return Numbers(alpha, beta, k, int(window))

    def read(self, numbers: Numbers) -> LRN:
        n = self.window_size(numbers)
        if n % 2 == 0:
            raise InputError(
                f"{self.title} {self.even_window}. Only an odd n has a centre, and it is the only "
                "kind that this app runs."
            )
        alpha = numbers.alpha / n if self.divides_alpha else numbers.alpha
        return LRN(_tidy(alpha), numbers.beta, numbers.k, n)

    def write(self, lrn: LRN) -> Numbers:
        alpha = lrn.alpha * lrn.n if self.divides_alpha else lrn.alpha
        return Numbers(_tidy(alpha), lrn.beta, lrn.k, lrn.n // 2 if self.takes_radius else lrn.n)

    def line(self, numbers: Numbers) -> str:
        alpha, beta, k, window = numbers
        return self.template.format(alpha=float(alpha), beta=float(beta), k=float(k), window=window)

    def window_size(self, numbers: Numbers) -> int:
        alpha, beta, k, window = self.names
        require_number(alpha, numbers.alpha)
        require_number(beta, numbers.beta)
        require_number(k, numbers.k, positive=True)
        if self.takes_radius:
            require_number(window, numbers.window)
            return 2 * numbers.window + 1
        require_count(window, numbers.window)
        return numbers.window


# PyTorch and ONNX have no default size, so theirs is the paper's.
CONVENTIONS = {
    "paper": Convention(
        "The paper",
        ("alpha", "beta", "k", "n"),
        "nin_viz.LRN(alpha={alpha}, beta={beta}, k={k}, n={window})",
        Numbers(1e-4, 0.75, 2.0, 5),
        "does not define an even n",
        divides_alpha=False,
    ),
    "pytorch": Convention(
        "PyTorch",
        ("alpha", "beta", "k", "size"),
        "torch.nn.LocalResponseNorm(size={window}, alpha={alpha}, beta={beta}, k={k})",
        Numbers(1e-4, 0.75, 1.0, 5),
        "takes an even window's extra channel from below (c−2 … c+1 for n = 4)",
        allows_even=True,
    ),
    "tensorflow": Convention(
        "TensorFlow",
        ("alpha", "beta", "bias", "depth_radius"),
        "tf.nn.local_response_normalization("
        "x, depth_radius={window}, bias={k}, alpha={alpha}, beta={beta})",
        Numbers(1.0, 0.5, 1.0, 5),
        "cannot write an even n, since n = 2 · depth_radius + 1",
        divides_alpha=False,
        takes_radius=True,
    ),
    "caffe": Convention(
        "Caffe",
        ("alpha", "beta", "k", "local_size"),
        "lrn_param {{ local_size: {window} alpha: {alpha} beta: {beta} k: {k} }}",
        Numbers(1.0, 0.75, 1.0, 5),
        "refuses an even n",
    ),
    "onnx": Convention(
        "ONNX",
        ("alpha", "beta", "bias", "size"),
        'onnx.helper.make_node("LRN", ["x"], ["y"], '
        "size={window}, alpha={alpha}, beta={beta}, bias={k})",
        Numbers(1e-4, 0.75, 1.0, 5),
        "takes an even window's extra channel from above (c−1 … c+2 for n = 4)",
        allows_even=True,
    ),
}


class Translation(NamedTuple):
    line: str | None  # None where there is no equivalent
    remark: str = ""


def translate(source: str, numbers: Numbers) -> dict[str, Translation]:
    """The line that computes the same in each convention, or why there is none."""
    origin = CONVENTIONS[source]
    if origin.window_size(numbers) % 2 == 0:
        found = {
            name: Translation(None, f"No equivalent. {other.title} {other.even_window}.")
            for name, other in CONVENTIONS.items()
        }
        if origin.allows_even:
            found[source] = Translation(origin.line(numbers), f"It {origin.even_window}.")
        return found
    lrn = origin.read(numbers)
    found = {name: Translation(other.line(other.write(lrn))) for name, other in CONVENTIONS.items()}
    if lrn.alpha == 0 or lrn.beta == 0:
        remark = "Valid ONNX, but ONNX Runtime refuses an alpha or beta of 0."
        found["onnx"] = found["onnx"]._replace(remark=remark)
    return found


def _tidy(value: float) -> float:
    """Without the noise that multiplying or dividing by n leaves in the last digits."""
    return float(f"{value:.12g}")
