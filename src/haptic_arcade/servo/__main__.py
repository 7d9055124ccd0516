"""The servo process, from its start to its end."""

import contextlib
import gc
import importlib
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from types import FrameType

from haptic_arcade.errors import ArcadeError
from haptic_arcade.servo import messages
from haptic_arcade.servo.link import Link, LinkClosedError
from haptic_arcade.servo.spawn import join_parent
from haptic_arcade.servo.warm_up import load_compiled_code
from haptic_arcade.user_code import users_frame


def _break_users_loop(_number: int, frame: FrameType | None) -> None:
    """The main process is about to kill us for our silence. This way the user learns their line."""
    if users_frame(traceback.extract_stack(frame)) is not None:
        raise TimeoutError("it did not respond, and was stuck here")


def main() -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, _break_users_loop)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    clean_ups: list[Callable[[], None]] = []
    link: Link[messages.Command] = Link(join_parent(clean_ups), messages.Command)

    def report_progress(share_done: float) -> None:
        link.queue(messages.Compiling(share_done))
        with contextlib.suppress(LinkClosedError):
            link.flush()

    # Importing SDL is mostly waiting for the system's library search, so it overlaps the rest.
    threading.Thread(target=importlib.import_module, args=("haptic_arcade.devices.sdl",)).start()
    load_compiled_code(report_progress)
    from haptic_arcade.devices.pads import Pads  # noqa: PLC0415
    from haptic_arcade.servo.loop import Servo  # noqa: PLC0415 - compiled above, with progress

    try:
        pads = Pads()
    except ArcadeError as error:
        link.queue(messages.Failed(str(error), fatal=True))
        link.flush()
        return
    with contextlib.closing(pads):
        servo = Servo(link, pads)
        clean_ups.append(servo.stop_outputs)
        gc.freeze()
        gc.enable()
        servo.run()


if __name__ == "__main__":
    gc.disable()  # loading makes little garbage, and looking for it only slows the start
    with contextlib.suppress(KeyboardInterrupt):
        main()
