"""Finding a place in a sound by ear: its fingerprint, a matcher, and a follower for listeners."""
