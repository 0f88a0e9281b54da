"""`kgbuild check`: derives everything again without writing, and compares."""
