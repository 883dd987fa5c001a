"""What was measured of the two papers' claims, and what it says."""
