"""Each figure beside its peer, in one run. Start with `make bench`."""
