// The rows that are stored from a file.
MATCH (:Source {id: $file})<-[:FROM_SOURCE]-(row)
RETURN row.id AS id, elementId(row) AS node
