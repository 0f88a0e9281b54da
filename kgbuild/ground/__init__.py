"""Turns rules into candidates, features, votes and factors, and keeps them equal to what the rules say."""
