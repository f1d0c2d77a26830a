"""The GraphQL schema, a module per feature."""
