"""Decides which entity each mention refers to."""
