"""The physics that Numba compiles. Importing any module in here loads Numba."""
