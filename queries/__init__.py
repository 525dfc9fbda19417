"""Every SQL statement, and the `Study` that runs them."""
