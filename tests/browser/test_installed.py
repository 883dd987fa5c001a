import os
import subprocess
import sysconfig
import venv
from pathlib import Path

import psutil
import pytest

from tests.browser.driver import ROOT, free_port, running
from tests.browser.test_explore import assert_classes


def pip(python, *arguments):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([python, "-m", "pip", *arguments, *options], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere_it_has_its_weights_photos_theme_and_safe_defaults(
    visit, tmp_path, source
):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("needs a clone")
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / "bin"
    # The dependencies are lent. The editable install is not, since its .pth file goes unread.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "lent.pth").write_text(sysconfig.get_path("purelib"))
    if source == "wheel":
        pip(scripts / "python", "wheel", "--wheel-dir", tmp_path, ROOT)
    wanted = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    pip(scripts / "python", "install", "--ignore-installed", wanted)
    where = [scripts / "python", "-c", "import nin_viz; print(nin_viz.__file__)"]
    assert packages in Path(os.fsdecode(subprocess.check_output(where, cwd=tmp_path))).parents

    port = free_port()
    command = [scripts / "nin-viz", "--no-browser", "--port", str(port)]
    with running(command, address := f"http://127.0.0.1:{port}", tmp_path) as server:
        visitor = visit(address)
        assert_classes(visitor)
        assert (
            visitor.page.evaluate("getComputedStyle(document.documentElement).fontSize") == "14px"
        )
        assert all(f"127.0.0.1:{port}" in url for url in visitor.requests if "://" in url)
        assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {
            "127.0.0.1"
        }
        visitor.open("Evidence")
        assert visitor.page.locator(".verdicts li").count() == 7
