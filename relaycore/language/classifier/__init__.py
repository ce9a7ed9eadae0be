"""Names the kind of request in words that fit no sentence of the grammar."""
