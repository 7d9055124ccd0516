"""The server that carries a broadcast to its viewers, and the page that they open."""
