// Some documents as they were read.
MATCH (document:Document) WHERE document.id IN $ids
RETURN document.id AS id, document.text AS text, document.details AS details, document.parser AS parser
