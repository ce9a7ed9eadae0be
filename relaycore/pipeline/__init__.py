"""The pipeline format, its runner, and the stages that ship with it."""
