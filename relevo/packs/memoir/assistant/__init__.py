"""The assistant that talks about a person's books."""
