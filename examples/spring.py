"""Hooke's law: the further you pull, the harder it pulls back."""

from typing import Annotated

from haptic_arcade import Game, GameSettings, Neon, Prop, hue, quantity


class Settings(GameSettings):
    stiffness: Annotated[float, quantity("Stiffness", 5, 200, step=5, shown_as="{:g} N/m")] = 30


class Spring(Game):
    players = 1
    settings_type = Settings

    def build(self):
        self.add_player().tether((0, 0), self.settings.stiffness)
        self.props.append(Prop(Neon.arc(0.025, width_m=0.002, halo_m=0.008), hue(0.15)))
        self.readouts["hint"] = f"F = -{self.settings.stiffness:g} x"
