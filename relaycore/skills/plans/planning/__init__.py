"""Who does which task, and when. It knows nothing of households."""
