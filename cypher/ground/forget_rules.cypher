// Forgets rules whose output is gone.
MATCH (rule:Rule) WHERE rule.id IN $ids
DELETE rule
