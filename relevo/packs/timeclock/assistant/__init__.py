"""The assistant: its prompt, its tools and what it does with no model."""
