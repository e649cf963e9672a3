"""Maps that bring two languages' vectors into one space."""
