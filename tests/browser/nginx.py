"""Runs the shipped nginx configuration on loopback. Run as a module, it unpacks an nginx."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.browser.driver import ROOT, free_port, wait_for

_UNPACKED = Path(sys.prefix) / "nginx"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def find():
    return shutil.which(_UNPACKED / "usr/sbin/nginx") or shutil.which("nginx")


@contextmanager
def balancing(ports, folder):
    port, site = free_port(), (ROOT / "deploy/nginx.conf").read_text()
    changes = {
        "listen 80": f"listen 127.0.0.1:{port}",
        ":8601": f":{ports[0]}",
        ":8602": f":{ports[1]}",
    }
    for shipped, here in changes.items():
        site = site.replace(f"{shipped};", f"{here};")
    paths = "".join(f"{name}_temp_path {name};" for name in _TEMPORARY)
    log = "log_format replica '$cookie_nin_viz_visitor $upstream_addr'; access_log visits replica;"
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {paths} {log} {site} }}"
    )
    proxy = subprocess.Popen([find(), "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_for(address := f"http://127.0.0.1:{port}/nin-viz", proxy)
        yield address
    finally:
        proxy.kill()
        proxy.wait()


# Unpacked, not installed: installing would start a web server on port 80.
if __name__ == "__main__" and not find() and shutil.which("apt-get"):
    with tempfile.TemporaryDirectory() as scratch:
        (lists := Path(scratch, "lists", "partial")).mkdir(parents=True)
        apt = [
            "apt-get",
            "-qq",
            "-o",
            f"Dir::State::Lists={lists.parent}",
            "-o",
            f"Dir::Cache={scratch}",
        ]
        for step in (["update"], ["download", "nginx"]):
            subprocess.run([*apt, *step], cwd=scratch, check=True)
        subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), _UNPACKED], check=True)
