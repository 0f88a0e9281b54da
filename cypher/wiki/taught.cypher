// Unmarks some of the pages that the extractors had not seen.
MATCH (page:Untaught)
WITH page LIMIT 50000
REMOVE page:Untaught
RETURN count(*) AS pages
