"""Real parts that tests and benchmarks set up for themselves."""
