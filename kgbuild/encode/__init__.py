"""Teaches the optional encoder from the project's supervision, and stores what it claims of each sentence."""
