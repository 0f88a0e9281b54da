// Which of some derived nodes have nothing left that they follow from.
MATCH (node) WHERE elementId(node) IN $nodes
  AND NOT (node)-[:DERIVED_FROM]->()
  AND NOT (node:Fact AND (node)<-[:SUPPORTS]-())
  AND NOT (node:Mention AND (node)<-[:SUBJECT|OBJECT]-())
  AND NOT (node:Features AND (node)-[:OVER]->())
RETURN elementId(node) AS node
