// Candidates. mention_rows follows.
MATCH (candidate:Candidate) WHERE candidate.probability >= $minimum
