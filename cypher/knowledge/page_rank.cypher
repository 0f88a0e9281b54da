// PageRank, along the facts from subject to object.
CALL gds.pageRank.stream($graph) YIELD nodeId, score
RETURN collect([nodeId, score]) AS ranks
