// What is stored under some ids.
MATCH (document:Document) WHERE document.id IN $ids
RETURN document.id AS id, document.checksum AS checksum, document.parser AS parser
