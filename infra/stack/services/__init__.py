"""Each service is a function from its `Site` to the program to run and the settings that reach it."""
