"""Numbers as a reader wants them."""


def number(value: float, digits: int = 3) -> str:
    """To `digits` significant figures, with a real minus sign."""
    if 10**digits <= abs(value) + 0.5 < 1e7:
        text = f"{value:,.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("+", "")
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Never rounded to a 0% or 100% that would claim too much."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def probability(value: float) -> str:
    """A softmax reaches 0 and 1 only by rounding."""
    return percent(min(max(value, 1e-9), 1 - 1e-9))
