// Adds each fact to the projection in both directions.
CALL gds.graph.relationships.toUndirected($graph, {relationshipType: 'FACT', mutateRelationshipType: 'TIE'})
YIELD relationshipsWritten
RETURN relationshipsWritten
