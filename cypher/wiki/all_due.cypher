// Every document that may have infobox values.
MATCH (document:Document) WHERE document:WikiPage OR (document)-[:SEARCH_HIT]->()
RETURN document.id AS id ORDER BY id
