"""The four services, each as a function from its `Site` to the program to run and the settings to reach it."""
