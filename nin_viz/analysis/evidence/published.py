"""What the two papers report. Errors are on CIFAR-10's test set, keyed like our small networks."""

LRN_ERRORS = {"base": 0.13, "lrn": 0.11}
BLOCK_ERRORS = {"linear": 0.1646, "base": 0.1041}
HEAD_ERRORS = {"dense": 0.1159, "dense-dropout": 0.1088, "base": 0.1041}

_ALEXNET = "Krizhevsky, Sutskever and Hinton (2012)"
_NIN = "Lin, Chen and Yan (2013)"

SETTINGS = (
    f"{_ALEXNET} chose α = 1e-4, β = 0.75, k = 2 and n = 5 on a validation set, and give no "
    "figures for other values. Both of our networks were trained with theirs."
)
CONTRAST = (
    f"{_ALEXNET} liken LRN to contrast normalization, but call it brightness normalization, since "
    "it subtracts no mean. They give no figure for contrast."
)
SHIFTS = (
    f"{_NIN} argue that averaging over positions makes a network more robust to shifts. They give "
    "no figure for it."
)
LRN = (
    f"{_ALEXNET} report 1.4 points of ImageNet top-1 from LRN, and a CIFAR-10 error of "
    f"{LRN_ERRORS['lrn']:.0%} in place of {LRN_ERRORS['base']:.0%}. That it steadies training is "
    "often said, but is not their claim."
)
MLPCONV = (
    f"{_NIN} report {BLOCK_ERRORS['base']:.2%} error for NIN, and {BLOCK_ERRORS['linear']:.2%} "
    "for a plain CNN with the same head. They did not match the two in size."
)
HEADS = (
    f"{_NIN} report test errors of {HEAD_ERRORS['dense']:.2%} with a dense head, "
    f"{HEAD_ERRORS['dense-dropout']:.2%} with dropout before it, and {HEAD_ERRORS['base']:.2%} "
    "with global averaging. On a plain CNN, the same three heads gave 17.56%, 15.99% and 16.46%."
)
