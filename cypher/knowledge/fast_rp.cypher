// FastRP embeddings, from the neighbours two and three steps away.
CALL gds.fastRP.stream($graph, {
  relationshipTypes: ['TIE'], embeddingDimension: $dimensions, iterationWeights: [0.0, 1.0, 1.0], randomSeed: 1
}) YIELD nodeId, embedding
RETURN nodeId, embedding
