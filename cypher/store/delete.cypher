// Deletes nodes with the relationships that kgbuild gave them. Any other relationship makes the transaction fail.
MATCH (node) WHERE elementId(node) IN $nodes
OPTIONAL MATCH (node)-[edge:HAS_SENTENCE|HAS_MENTION|REFERS_TO|SUBJECT|OBJECT|ARGUMENT|SUPPORTS|VOTES_ON|OVER|LABELS
                           |MAY_REFER_TO|DERIVED_FROM|FROM_SOURCE|IN_SNAPSHOT|SEARCH_HIT]-()
DELETE edge, node
