// The pages that changed, and those for which a search found a document that changed.
MATCH (:Pending&Document)<-[:SEARCH_HIT*0..1]-(document) WHERE document:WikiPage OR (document)-[:SEARCH_HIT]->()
RETURN DISTINCT document.id AS id ORDER BY id
