"""The working-time record, and the staff, contracts and leave that it is judged against."""
