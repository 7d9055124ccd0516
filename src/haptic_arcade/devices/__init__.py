"""What devices declare, and one module for each driver."""
