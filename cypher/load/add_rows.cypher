// Stores rows of a file, as Label, KnownFact, Alias or SavedWeight nodes.
MATCH (source:Source {id: $file})
UNWIND $rows AS row
CREATE (node:$($label))-[:FROM_SOURCE]->(source)
SET node = row
RETURN elementId(node) AS node
