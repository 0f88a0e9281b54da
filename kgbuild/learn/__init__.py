"""Learns weights from the stored graph, and writes probabilities back to it."""
