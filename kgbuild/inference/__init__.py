"""Learning and inference on factor graphs. Takes arrays, and knows nothing of Neo4j."""
