// The pages of a file's rows.
MATCH (source:Source {id: $file})<-[:FROM_SOURCE]-(page:SourcePage) USING SCAN source:Source
RETURN page.table AS table, page.data AS data ORDER BY page.number
