"""Keeps a match in step with its twin on another machine. It sees packets, and no socket."""
