// The rows of a file that are nodes.
MATCH (source:Source {id: $file})<-[:FROM_SOURCE]-(row:!SourcePage) USING SCAN source:Source
RETURN row.id AS id, elementId(row) AS node
