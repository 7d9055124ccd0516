"""What runs on every tick between a device and its hand. Importing these loads Numba."""
