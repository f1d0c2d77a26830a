"""How a service asks for a workflow without being able to lose the request."""
