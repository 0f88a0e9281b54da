// Replaces the pages of a file's rows.
MATCH (source:Source {id: $file})
SET source.rows = $rows
WITH source
CALL (source) { MATCH (source)<-[:FROM_SOURCE]-(old:SourcePage) DETACH DELETE old }
UNWIND range(0, size($pages) - 1) AS number
CREATE (:SourcePage {number: number, table: $pages[number].table, data: $pages[number].data})-[:FROM_SOURCE]->(source)
