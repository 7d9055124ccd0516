"""Installed outside the checkout. The dependencies are borrowed, so that this stays quick."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from support.programs import require, result_of

ROOT = Path(__file__).parents[2]


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options)


def as_wheel(source):
    call(sys.executable, "-m", "build", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    require("git")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        call("git", *command, cwd=source)
    return f"git+{source.as_uri()}"


def installed(folder, package):
    source, site = folder / "source", folder / "site"
    shutil.copytree(ROOT / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    options = ["--no-deps", "--no-build-isolation", "--no-compile", "--target", site]
    call(sys.executable, "-m", "pip", "install", *options, package(source))
    return site


def files_in(folder):
    found = (path for path in folder.rglob("*.*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in found}


def test_a_wheel_and_a_git_url_install_every_file_and_it_compiles_with_notice_and_plays(tmp_path):
    site, by_git = installed(tmp_path / "a", as_wheel), installed(tmp_path / "b", as_git_url)
    for each in (site, by_git):
        assert files_in(each / "haptic_arcade") == files_in(ROOT / "src/haptic_arcade")
    done = call(
        shutil.which("haptic-arcade", path=site / "bin"),
        *["play", "air-hockey", "--headless", "--seconds", "0.2", "--json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert result_of(done.stdout)["seconds"] == 0.2
    assert "Compiling" in done.stderr
    assert list(site.rglob("*.nbi")), "the servo ran some other copy"
