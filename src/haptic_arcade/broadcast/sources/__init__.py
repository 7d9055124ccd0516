"""Where a broadcast's levels come from."""
