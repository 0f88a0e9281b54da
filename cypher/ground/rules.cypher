// The rules and functions as they were last grounded. One that was interrupted has no checksum.
MATCH (rule:Rule)
RETURN rule.id AS id, rule.shape AS shape, rule.checksum AS checksum, rule.columns AS columns
