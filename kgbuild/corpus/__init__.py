"""Keeps documents, sentences, mentions and entities in the store."""
