"""Turns documents into sentences and mentions."""
