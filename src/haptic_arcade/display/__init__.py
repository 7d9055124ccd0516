"""The window, menus, sound and plots. Everything here is drawn from records, and names no game."""
