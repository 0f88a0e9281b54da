// What every document was read with.
MATCH (document:Document)
RETURN document.id AS id, document.details AS details
