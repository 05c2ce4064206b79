"""Tables in and out, and the project format."""
