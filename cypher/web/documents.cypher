// The documents that best fit a full-text query.
CALL db.index.fulltext.queryNodes('kgbuild_texts', $query, {limit: $most}) YIELD node, score
RETURN node.id AS id ORDER BY score DESC, id
