import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from nin_viz.cli import main
from nin_viz.locations import bundled

DOCS = Path(__file__).parents[1] / "docs"
PHOTOS = bundled("assets") / "photos"


@pytest.mark.parametrize("page", ["python.md", "importing.md"])
def test_the_examples_run_and_their_claims_hold(page):
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert "assert" in example
    exec(example, {})


def commands():
    """Each `nin-viz` line of the manual's shell examples."""
    for page in (DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))):
        for block in re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            for line in block.replace("\\\n", " ").splitlines():
                if line.startswith("nin-viz"):
                    yield shlex.split(line, comments=True)[1:]


@pytest.mark.parametrize("arguments", list(commands()), ids=" ".join)
def test_every_command_takes_its_options_and_those_that_need_only_photos_run(
    arguments, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    if arguments[:2] in (["train", "photos"], ["evaluate", "photos"]):
        for label in ("koala", "macaw"):
            Path("photos", label).mkdir(parents=True)
            shutil.copy(PHOTOS / f"{label}.jpg", Path("photos", label))
        arguments = ["0.5" if each == "5" else each for each in arguments]  # fewer epochs
    elif arguments[:1] == ["predict"]:
        Path("photos").mkdir()
        shutil.copy(PHOTOS / "koala.jpg", "photos")
    else:
        arguments = [*arguments, "--help"]  # still refuses an unknown option
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
