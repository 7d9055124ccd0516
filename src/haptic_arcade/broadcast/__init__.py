"""Touch away from the game: feeling a track on a device of your own."""
