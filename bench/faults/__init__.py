"""Drives work through a stack of its own while breaking that stack, and checks what came of it. See docs/faults.md."""
