// Every wiki page with its markup, and with its text if that is wanted.
MATCH (page:WikiPage)
RETURN page.id AS id, CASE WHEN $text THEN page.text ELSE '' END AS text, page.language AS language, page.details AS details
