"""With this folder on PYTHONPATH, every Python process starts with a virtual pad plugged in."""

import os
import threading
from pathlib import Path

from support.virtual_pad import plug_into_this_process

PAD, _obey = plug_into_this_process(Path(os.environ["VIRTUAL_PAD_FOLDER"]))
if _obey:
    threading.Thread(target=_obey, daemon=True).start()
