"""Draw and transform video whose events are known exactly."""
