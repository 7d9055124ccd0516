"""The real-time loop, the mapping from devices to hands, the guard, and recordings."""
