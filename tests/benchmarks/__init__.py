"""Timings beside the peers. They are run by hand, and pytest does not collect them."""
