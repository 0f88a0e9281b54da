// The pages of a file's rows.
MATCH (:Source {id: $file})<-[:FROM_SOURCE]-(page:SourcePage)
RETURN page.table AS table, page.data AS data ORDER BY page.number
