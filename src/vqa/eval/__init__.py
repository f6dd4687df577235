"""Score systems against labels."""
