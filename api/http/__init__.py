"""The FastAPI application and its plain HTTP routes."""
