"""Installed outside the checkout. The dependencies are borrowed, so that this stays quick."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_installed_copy_compiles_with_notice_and_plays(tmp_path, package):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    options = ["--no-deps", "--no-build-isolation", "--target", site]
    call(sys.executable, "-m", "pip", "install", *options, package(source))
    done = call(
        shutil.which("haptic-arcade", path=site / "bin"),
        *["play", "air-hockey", "--headless", "--seconds", "0.2", "--json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
    )
    assert result_of(done.stdout)["seconds"] == 0.2
    assert "Compiling" in done.stderr
    assert list(site.rglob("*.nbi")), "the servo ran some other copy"
