// Some of the documents that are no wiki pages.
MATCH (document:Document&!WikiPage)
RETURN document.id AS id ORDER BY id LIMIT $most
