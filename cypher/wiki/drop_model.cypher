// Deletes the wiki's extractors.
MATCH (page:WikiModel)
DELETE page
