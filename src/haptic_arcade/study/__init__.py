"""Experiments with the maze's marble, and their reports."""
