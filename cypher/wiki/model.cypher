// The wiki's extractors, in parts.
MATCH (page:WikiModel)
RETURN page.data AS data ORDER BY page.number
