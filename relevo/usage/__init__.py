"""What was used and what it cost, and the limits on both. Never what was asked."""
