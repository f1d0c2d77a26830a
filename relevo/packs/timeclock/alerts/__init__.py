"""What a person is told without asking: when the chat opens, and by push."""
