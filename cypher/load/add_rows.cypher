// Stores rows of a file, as Label, InfoboxVerdict, KnownFact, Alias or SavedWeight nodes.
MATCH (source:Source {id: $file})
UNWIND $rows AS row
CREATE (node:$(row[0]))-[:FROM_SOURCE]->(source)
SET node = row[1]
RETURN elementId(node) AS node
