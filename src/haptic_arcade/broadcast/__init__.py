"""Touch away from the game: capturing it, sending it to a relay, and feeling it."""
