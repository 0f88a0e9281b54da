// Whether the server has Graph Data Science.
SHOW PROCEDURES YIELD name WHERE name = 'gds.fastRP.stream'
RETURN count(*) > 0 AS installed
