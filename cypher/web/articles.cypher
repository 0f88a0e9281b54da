// The titles of the wiki's pages.
MATCH (page:WikiPage)
RETURN page.id AS id ORDER BY id
