"""Matches with no window: in real time when asked for, and as a demonstration when forced."""

import contextlib
from functools import partial
from pathlib import Path

from msgspec import structs

from haptic_arcade.cli.replay import export_video
from haptic_arcade.cli.reporting import compile_progress, recording_to, say_notice
from haptic_arcade.cli.terminal import say
from haptic_arcade.display.best_times import BestTimes
from haptic_arcade.display.commentary import ON_AIR, Bulletins, Commentary, line_up, result_words
from haptic_arcade.display.preferences import Preferences
from haptic_arcade.display.speech import Voice
from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import data_folder, unused_path
from haptic_arcade.games.catalog import BUILT_IN
from haptic_arcade.netplay import meet
from haptic_arcade.netplay.invitation import Invitation
from haptic_arcade.servo import messages
from haptic_arcade.servo.messages import Listener, Report, Start
from haptic_arcade.servo.records import Header, Result
from haptic_arcade.servo.seat_spec import SeatSpec
from haptic_arcade.servo.session import Session
from haptic_arcade.servo.spawn import Child

DEMONSTRATION_S = 30.0


def await_result(session: Session, voice: Voice | None = None) -> Result:
    bulletins = Bulletins()
    with contextlib.ExitStack() as loading:
        report_progress = loading.enter_context(compile_progress())
        while True:
            match report := session.next_report():
                case Result():
                    return report
                case messages.Failed(reason) | messages.Unjoined(reason):
                    raise ArcadeError(reason)
                case messages.Compiling(share_done):
                    report_progress(share_done)
                case messages.Found():
                    loading.close()
            if bulletin := bulletins.of(report):
                say(bulletin)
                if voice is not None:
                    voice.say_news(bulletin, is_printed=True)


def _speak_of(voice: Voice, report: Report) -> None:
    """What a window would word in its own way."""
    match report:
        case Header():
            voice.say_news(line_up(report))
        case messages.Status(text):
            voice.say(text)


def play_headless(
    child: Child,
    preferences: Preferences,
    request: Start,
    record: Path | None,
    invitation: Invitation | None,
    capture: Listener | None,
) -> Result:
    request, best_times = structs.replace(request, aids=preferences.aids), BestTimes()
    with Voice(preferences) as voice, recording_to(record) as recorder, Session(child) as session:
        voice.say(ON_AIR if capture else "", is_printed=True)
        session.listeners += [
            Commentary(voice, is_compiling_printed=True).hear,
            partial(_speak_of, voice),
        ]
        session.listeners += [say_notice, best_times, *filter(None, [recorder, capture])]
        session.send(preferences.strengths)
        with contextlib.ExitStack() as network:
            if invitation is None:
                session.send(request)
            else:
                network.callback(meet(session, request, invitation).close)
            report = await_result(session, voice)
        voice.say_news(result_words(report))
    if best_times.latest and best_times.problem:
        say(best_times.problem)
    return report


def demonstrate(cause: str, request: Start | None, record: Path | None) -> Result:
    """Let bots play a short match, and leave its recording, a plot and a clip to look at."""
    from haptic_arcade.cli.sim import run_simulation

    print(f"There is no screen to play on ({cause}), so bots will play a short match.", flush=True)
    if request is not None and any(seat.device or seat.source == "pad" for seat in request.seats):
        say("To play on your device with no window, add --headless.")
    request = request or Start(next(iter(BUILT_IN)), (SeatSpec(virtual="hapkit"), SeatSpec()))
    request = structs.replace(
        request,
        seats=tuple(
            structs.replace(seat, source="bot", pad_number=None, device=None)
            for seat in request.seats
        ),
        seconds=request.seconds or DEMONSTRATION_S,
    )
    record = record or unused_path(data_folder() / "recordings" / "demo.mcap")
    result = run_simulation(request, record, announce=False)

    from haptic_arcade.display.plot import plot_forces
    from haptic_arcade.servo.recording.reader import Recording

    recording, plot = Recording(record), unused_path(record.with_suffix(".png"))
    plot_forces(recording, plot)
    print(f"Recording: {record}\nForce plot: {plot}", flush=True)
    try:
        export_video(recording, clip := unused_path(record.with_suffix(".mp4")))
        print(f"Clip, with sound and touch: {clip}")
    except ArcadeError as error:
        say(f"There is no clip. {error}")
    return result
