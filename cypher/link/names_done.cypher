// Forgets the names that lost a mention.
MATCH (due:DueName)
DELETE due
