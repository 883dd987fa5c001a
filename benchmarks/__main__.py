import argparse
from importlib import import_module

GROUPS = ("live", "pages", "classroom", "api", "commands")

parser = argparse.ArgumentParser(description="Prints each figure as a row of a Markdown table.")
parser.add_argument("--only", choices=GROUPS)
only = parser.parse_args().only
for group in [only] if only else GROUPS:
    for name, figure in import_module(f"benchmarks.{group}").measure():
        print(f"| {name} | {figure} |", flush=True)
