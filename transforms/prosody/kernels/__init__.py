"""The fast engine's inner loops, in numba. They work on bare pointers, without the GIL."""

WIDTH = 16  # floats in a vector
