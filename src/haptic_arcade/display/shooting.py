"""Takes pictures of a match with no screen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from haptic_arcade.display.canvas import Hidden
from haptic_arcade.display.match_view import MatchView
from haptic_arcade.display.notices import draw_notice
from haptic_arcade.display.overlay import Overlay
from haptic_arcade.display.viewport import Viewport
from haptic_arcade.servo.records import Frame, Header


class Shoot:
    """Raises NoScreenError if this machine cannot draw even without a screen."""

    def __init__(self) -> None:
        self._canvas = Hidden()
        self._viewport, self._overlay = Viewport(self._canvas), Overlay(self._canvas)

    def view_of(self, header: Header) -> MatchView:
        view = MatchView(self._viewport, header)
        view.stage.aim(view.cameras[0])
        self._viewport.arrange()
        return view

    def photograph(
        self, view: MatchView, past: list[Frame], notices: Sequence[str] = ()
    ) -> NDArray[np.uint8]:
        """Of the view as it has been posed."""
        self._overlay.begin()
        if past:
            view.draw_readouts(self._overlay, past, scope=False)
        if notices:
            draw_notice(self._overlay, notices, 0)
        self._overlay.end()
        return self._canvas.photograph()

    def close(self) -> None:
        self._canvas.close()
