"""The pages of the menu that belong to a match."""

from haptic_arcade.display.best_times import BestTimes
from haptic_arcade.display.commentary import verdict
from haptic_arcade.display.glossary_page import glossary_row
from haptic_arcade.display.help_text import help_table, key_table
from haptic_arcade.display.live_match import LiveMatch
from haptic_arcade.display.menu import Page, Row
from haptic_arcade.display.page_parts import HOW_TO_STEER, Host, back_row, link_row, time_line
from haptic_arcade.display.settings_pages import settings
from haptic_arcade.games.words import score_words
from haptic_arcade.servo.records import Header, Result, SeatInfo


def _feels_pad(seat: SeatInfo) -> bool:
    return seat.source == "pad" and seat.feels_vibration


def paused(host: Host, live: LiveMatch) -> Page:
    rows = [
        Row("Resume", host.resume),
        link_row(host, "Help", help_page, live),
        glossary_row(host, live.game, on_pads=any(map(_feels_pad, live.header.seats))),
        link_row(host, "Settings", settings),
        Row("Restart", host.rematch),
        Row("Main menu", host.go_home),
        Row("Quit", host.quit),
    ]
    scores = live.frames[-1].scores if live.frames else [0]
    state = "The clock has stopped." if live.header.course else score_words(scores)
    subtitle = f"{state} All forces and motors are off."
    return Page(
        "Paused", rows, subtitle, HOW_TO_STEER, on_back=host.resume, link=host.broadcast_link
    )


def help_page(host: Host, live: LiveMatch) -> Page:
    table, side_table = (
        help_table(live.header, live.controls),
        key_table(live.header, live.controls),
    )
    return Page("Help", [back_row(host)], table=table, side_table=side_table, on_back=host.resume)


def _race_table(best: BestTimes, header: Header) -> list[tuple[str, str]]:
    return [("", f"Best times: {header.course}")] + [
        (f"{place}" + "   This run" * (time == best.latest), time_line(time))
        for place, time in enumerate(best.on(header.game, header.course), 1)
    ]


def outcome(host: Host, live: LiveMatch, result: Result) -> Page:
    header, keymap = live.header, live.controls.keymap
    rows = [Row("Rematch", host.rematch), Row("Main menu", host.go_home), Row("Quit", host.quit)]
    best = host.best_times
    if result.race_s is not None:
        rows[0].title = "Play again"
        times = best.on(header.game, header.course)
        title = "New best!" if times[:1] == [best.latest] else verdict(result)
        table = [("Time", f"{result.race_s:.2f} s")]
        if best.problem:
            table.append(("", best.problem))
        elif times:
            table += _race_table(best, header)
    else:
        title = verdict(result)
        table = [
            (f"Player {player + 1}", f"{score}   {seat.name}")
            for player, (seat, score) in enumerate(zip(header.seats, result.scores, strict=False))
        ]
        minutes, seconds = divmod(round(result.seconds), 60)
        table.append(("Time", f"{minutes}:{seconds:02}"))
    resets = (keymap[name] for name in keymap.bindings if name == f"{header.game}.reset")
    shortcuts = dict.fromkeys(resets, host.rematch)
    return Page(title, rows, "", HOW_TO_STEER, None, table, host.go_home, shortcuts=shortcuts)
