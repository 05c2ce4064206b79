"""The stated limits on input."""

MAX_SAMPLES = 1_000_000
MAX_CLASSES = 64
MAX_FILE_BYTES = 100_000_000
MAX_EXPORT_SIDE = 16_384
# Squares and determinants of coordinates up to this size stay finite.
MAX_COORDINATE = 1e50
