"""Decision regions without deciding every pixel. A tracer skips only what a bound proves."""
