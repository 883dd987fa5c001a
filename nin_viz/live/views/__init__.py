"""The parts of a page that follow a drag. Each turns a stage into markup and pictures."""
