"""Agents: standing work that runs for a person, by fixed steps or with a model."""
