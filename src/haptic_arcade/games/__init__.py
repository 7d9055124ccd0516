"""The interface that a game is written against, and one folder for each game."""
