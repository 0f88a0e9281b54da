"""Turns files into documents and rows."""
