// The candidates over some mentions.
MATCH (mention)<-[:SUBJECT|OBJECT|ARGUMENT]-(candidate) WHERE elementId(mention) IN $nodes
RETURN DISTINCT elementId(candidate) AS node
