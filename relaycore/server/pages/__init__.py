"""The pages for a signed-in person."""
