"""The static checks. Run them with: python scripts/run.py lint"""

import subprocess
import sys
from pathlib import Path

CHECKS = (
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["mypy"],
    ["lint-imports"],
)

tools = Path(sys.executable).parent
codes = [subprocess.run([tools / name, *rest], check=False).returncode for name, *rest in CHECKS]
sys.exit(any(codes))
