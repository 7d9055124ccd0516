"""A process of low priority, for work that would hold up the relay's loop or its interpreter."""

import asyncio
import contextlib
import pickle
import signal
import sys
from collections.abc import Callable
from typing import Concatenate, Generic, ParamSpec, TypeVar

from haptic_arcade.errors import ArcadeError
from haptic_arcade.priority import keep_to_background

_PREFIX_BYTES = 8
State = TypeVar("State")
Outcome = TypeVar("Outcome")
Arguments = ParamSpec("Arguments")


class WorkerError(ArcadeError):
    """The work failed, or the process died with all that it held."""


class Worker(Generic[State]):
    """It starts at the first call, makes one `kind` of object, and runs its methods in turn."""

    def __init__(self, kind: type[State]) -> None:
        self.has_failed = False
        self._kind = kind
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def call(
        self,
        method: Callable[Concatenate[State, Arguments], Outcome],
        *values: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Outcome:
        # A caller that is cancelled must not leave its answer in the pipe for the next.
        answer = await asyncio.shield(self._ask(pickle.dumps((self._kind, method, values, named))))
        if answer is None:
            raise WorkerError("the relay's worker stopped")
        outcome: Outcome | ArcadeError = pickle.loads(answer)
        if isinstance(outcome, ArcadeError):
            raise WorkerError(str(outcome))
        return outcome

    async def _ask(self, question: bytes) -> bytes | None:
        async with self._turn:
            with contextlib.suppress(OSError, asyncio.IncompleteReadError):
                if self._process is None and not self.has_failed:
                    pipe = asyncio.subprocess.PIPE
                    self._process = await asyncio.create_subprocess_exec(
                        sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe
                    )
                if (process := self._process) and process.stdin and process.stdout:
                    process.stdin.write(question)
                    size = int.from_bytes(await process.stdout.readexactly(_PREFIX_BYTES))
                    return await process.stdout.readexactly(size)
            self.has_failed = True
            return None

    async def close(self) -> None:
        process, self._process, self.has_failed = self._process, None, True
        if process is not None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def _serve() -> None:
    """Until the relay closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keep_to_background()
    state = None
    while True:
        kind, method, values, named = pickle.load(sys.stdin.buffer)
        state = state or kind()
        try:
            answer = pickle.dumps(method(state, *values, **named))
        except ArcadeError as error:
            answer = pickle.dumps(ArcadeError(str(error)))
        sys.stdout.buffer.write(len(answer).to_bytes(_PREFIX_BYTES) + answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        _serve()
