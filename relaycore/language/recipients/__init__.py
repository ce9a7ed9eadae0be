"""Which member a message is for, when the name may have been misheard or mistyped."""
