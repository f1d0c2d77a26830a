"""What a tool is, and the gate that every call passes."""
