"""One clustering, in numbers and as a chart."""
