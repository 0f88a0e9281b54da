// FastRP embeddings, from up to four steps away. Equal weights keep a node near its neighbours, which the local
// estimate of a new one relies on.
CALL gds.fastRP.stream($graph, {
  relationshipTypes: ['TIE'], embeddingDimension: $dimensions, iterationWeights: [1.0, 1.0, 1.0, 1.0], randomSeed: 1
}) YIELD nodeId, embedding
RETURN nodeId, embedding
