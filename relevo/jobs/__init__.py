"""The administrators' view of all the work that is running or has failed."""
