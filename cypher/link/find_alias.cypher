// The best known of the loaded entities that a full-text query finds.
CALL db.index.fulltext.queryNodes('kgbuild_terms', $query) YIELD node
RETURN node {.id, .name, .type} AS entity ORDER BY node.prominence DESC, node.id LIMIT 20
