"""Installed outside the checkout, the package carries its data, notebooks and templates."""

import shutil
from urllib.request import urlopen

import pytest

from tests.installed import ROOT, call, install
from tests.server import Server


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("This needs git, and a checkout.")
    call("git", "init", "--quiet", folder)
    git = ["git", f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}", "-c", "user.name=-t", "-c", "user.email=t@t"]
    call(*git, "add", "--all")
    call(*git, "commit", "--quiet", "--no-gpg-sign", "--message=Snapshot")
    return f"git+{folder.as_uri()}"


@pytest.fixture(params=["wheel", "git_url"])
def command(request, tmp_path):
    return request.getfixturevalue("installed") if request.param == "wheel" else install(git_url, tmp_path)


def test_an_installed_workbook_serves_its_pages(command, tmp_path):
    with Server(tmp_path, command) as server:
        pages = {path: urlopen(server.url + path).read().decode() for path in ("/", "/odds", "/assets/workbook.css")}
    assert "Load the demo" in pages["/"]
    assert "application/vnd.jupyter.widget-view+json" in pages["/odds"]
    assert ".masthead" in pages["/assets/workbook.css"]
    assert server.errors == ""
