// Notes on facts and their relationships whether a newer value has superseded them, and when.
UNWIND $rows AS row
MATCH (fact) WHERE elementId(fact) = row.node
SET fact.until = row.until, fact.current = row.current
WITH fact
MATCH (fact)-[:SUBJECT|ARGUMENT {position: 0}]->()-[published {fact: fact.id}]->()
SET published.until = fact.until, published.current = fact.current
