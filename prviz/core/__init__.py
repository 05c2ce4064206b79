"""The mathematics, in numpy and scipy: arrays in, arrays out."""
