"""Tools over SQL sources: a person writes a definition, and code turns it into checked, parameterised SQL."""
