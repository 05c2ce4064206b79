"""What every other part needs: array types, the one exception, limits, progress and wording."""
