// The encoder's factors in some documents.
MATCH (document:Document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(mention) WHERE document.id IN $ids
MATCH (mention)<-[:SUBJECT|ARGUMENT {position: 0}]-(:Candidate)<-[:OVER]-(list:Features {rule: $rule})
RETURN DISTINCT elementId(list) AS node
