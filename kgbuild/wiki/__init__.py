"""A wiki's infoboxes and links teach the extractors that write the missing ones."""
