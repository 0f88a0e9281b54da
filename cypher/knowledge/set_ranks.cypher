// Writes ranks and embeddings.
UNWIND $rows AS row
MATCH (entity) WHERE elementId(entity) = row[0]
SET entity.rank = row[1], entity.embedding = row[2]
