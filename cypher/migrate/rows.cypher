// A file's facts or aliases, as a page holds them.
MATCH (:Source {id: $file})<-[:FROM_SOURCE]-(row:KnownFact|Alias)
RETURN CASE WHEN row:Alias THEN [row.entity, row.key, row.count] ELSE [row.relation] + row.names END AS fields
ORDER BY row.id
