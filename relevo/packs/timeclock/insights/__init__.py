"""What the record says of people and periods. The assistant and the screens both read it from here."""
