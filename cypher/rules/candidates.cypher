// The default candidates: mentions of the right types in one sentence, that do not overlap and are near each other.
// kind: candidates
// scope: sentence
MATCH (sentence)-[:HAS_MENTION]->(mention)
WITH collect(mention) AS mentions
WITH [types IN $types | [mention IN mentions WHERE mention.type IN types]] AS choices
UNWIND reduce(tuples = [[]], options IN choices | reduce(longer = [], tuple IN tuples | longer + [
  next IN options WHERE all(chosen IN tuple WHERE
    chosen.end <= next.start AND next.first - chosen.stop <= $maxDistance OR
    NOT $symmetric AND next.end <= chosen.start AND chosen.first - next.stop <= $maxDistance
  ) | tuple + next
])) AS arguments
RETURN arguments
