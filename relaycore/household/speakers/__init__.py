"""Who is speaking, and whether they mean the device."""
