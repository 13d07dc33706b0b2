"""What `check` reports."""
