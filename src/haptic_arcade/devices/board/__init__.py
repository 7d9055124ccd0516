"""The rigs that run our firmware."""
