"""A study's results: a table of trials, and a page."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import explained, replacing, unused_path
from haptic_arcade.study.folder import DESIGN_FILE, PAGE_FILE, TABLE_FILE, StudyFolder, design_in
from haptic_arcade.study.report.analysis import Analysis
from haptic_arcade.study.report.findings import SIMULATED, cautions, findings
from haptic_arcade.study.report.page import page_text
from haptic_arcade.study.report.table import table_text


class Written(NamedTuple):
    table: Path
    page: Path
    summary: list[str]
    warnings: list[str]


def _write(path: Path, text: str) -> list[str]:
    """A file that is not as we last wrote it may hold somebody's notes, and is kept."""
    data, seal, warnings = text.encode(errors="replace"), path.with_name(f".{path.name}.sha256"), []
    with explained("write", path):
        if path.exists() and (old := path.read_bytes()) != data:
            is_ours = seal.exists() and seal.read_bytes() == hashlib.sha256(old).digest()
            if not is_ours:
                kept = path.rename(unused_path(path.with_stem(f"{path.stem}-old")))
                warnings.append(f"{path.name} had been changed, so it is kept as {kept.name}.")
    for target, content in ((path, data), (seal, hashlib.sha256(data).digest())):
        with replacing(target) as draft:
            draft.write_bytes(content)
    return warnings


def write_report(path: Path) -> Written:
    if (design := design_in(path)) is None:
        inside = sorted(str(each.parent) for each in path.glob(f"*/{DESIGN_FILE}"))
        cure = f"Give one of: {', '.join(inside)}" if inside else "Give what `study run` printed."
        raise ArcadeError(f"{path} is not a study's folder, since it has no {DESIGN_FILE}. {cure}")
    contents = StudyFolder(path, design).read()
    analysis = Analysis(design, contents.entrants)
    warnings = [f"Left out: {problem}" for problem in contents.problems]
    warnings += _write(path / TABLE_FILE, table_text(analysis))
    warnings += _write(path / PAGE_FILE, page_text(analysis, contents.problems))
    summary = [*[SIMULATED] * design.simulated, *findings(analysis), *cautions(analysis)]
    return Written(path / TABLE_FILE, path / PAGE_FILE, summary, warnings)
