"""Photos: decoding, the bundled samples, and how a photo becomes a network input."""
