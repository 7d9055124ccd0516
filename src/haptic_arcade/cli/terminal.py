"""Messages and progress, which go to standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator


def say(*messages: str) -> None:
    for message in messages:
        with contextlib.suppress(OSError):  # the terminal has closed, and there is tidying to do
            print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress_bar(title: str = "", *, is_shown: bool = True) -> Iterator[Callable[[float], None]]:
    """Give a function to call with the share done. It shows on a terminal only."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    is_hidden = not (is_shown and console.is_terminal)
    with Progress(console=console, transient=True, disable=is_hidden, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=1.0)
        yield lambda share_done: bar.update(task, completed=share_done)


@contextlib.contextmanager
def panel() -> Iterator[Callable[[list[str]], None]]:
    """Lines that are redrawn in place, on a terminal only."""
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    console = Console(stderr=True)
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        yield lambda lines: live.update(Text("\n".join(lines)), refresh=True)
