// The rows of a file that are nodes.
MATCH (:Source {id: $file})<-[:FROM_SOURCE]-(row:!SourcePage)
RETURN row.id AS id, elementId(row) AS node
