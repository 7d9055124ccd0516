"""The readouts: what is written on the screen, and which props are to be seen."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from haptic_arcade.games.battle_pong.arena import TICK_HZ
from haptic_arcade.games.battle_pong.status import MINES
from haptic_arcade.games.sharing import leader

if TYPE_CHECKING:
    from haptic_arcade.games.battle_pong.fighter import Fighter
    from haptic_arcade.games.battle_pong.rules import BattlePong

_MINE_TITLES = {kind: f"{number} {kind.upper()}" for number, kind in enumerate(MINES, 1)}
_ATTACK_TITLES = {"slow": "SLOW PADDLE", "heavy": "HEAVY PADDLE", "remote": "REMOTE OPERATED"}


def _state_of(game: BattlePong, fighter: Fighter) -> str:
    status, rally = fighter.status, game.rally
    if status.attack in _ATTACK_TITLES:
        return f"{_ATTACK_TITLES[status.attack]} {math.ceil(status.attack_ticks / TICK_HZ)}"
    if rally.state.side == fighter.player and rally.ball.enabled and not game.finished:
        if (rally.ball.position[1] - fighter.walker.body.position[1]) * fighter.walker.forward < 0:
            return "BALL BEHIND YOU"
        if rally.is_draining:
            return "RETURN THE BALL!"
    if status.has_gun and not fighter.gun.is_in_range:
        return "STEP BACK TO FIRE"
    if status.has_gun and status.reload_ticks:
        return "RELOADING"
    return "WANTS PONG MODE" if game.has_gravity and not status.wants_gravity else ""


def _banner(game: BattlePong) -> str:
    if not game.finished:
        return "GET READY" if game.rally.state.serve_ticks > TICK_HZ // 2 else ""
    winner = leader(game.scores)
    if game.is_solo or winner is None:
        return "GAME OVER"
    return f"PLAYER {winner + 1} WINS"


def readouts_of(game: BattlePong) -> dict[str, str]:
    """What is off is left out, since every frame carries these."""
    readouts = {"banner": _banner(game), "targets": "on" * game.rally.state.is_flat}
    for fighter in game.fighters:
        status, n = fighter.status, fighter.player + 1
        tool = "gun" if status.has_gun else "spin" if status.has_spin else "plain"
        readouts[f"health{n}"] = str(game.scores[fighter.player])
        readouts[f"state{n}"] = _state_of(game, fighter)
        readouts[f"{tool}{n}"] = "on"
        readouts[f"rocket{n}"] = "on" * fighter.gun.is_flying
        readouts[f"fire{n}"] = "on" * bool(status.fire_ticks)
        if fighter.mines.is_laid:
            readouts[f"{'arming' if status.arming_ticks else 'armed'}{n}"] = "on"
        for kind in status.mines_left:
            readouts[f"{kind}{n}{'*' * (kind == status.chosen)}"] = _MINE_TITLES[kind]
    return {key: text for key, text in readouts.items() if text}
