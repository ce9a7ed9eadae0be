"""The skills that a profile runs, and the further declarations that built-in ones can make."""
