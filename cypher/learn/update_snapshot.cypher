// Notes what has changed since a snapshot was taken.
MATCH (snapshot) WHERE elementId(snapshot) = $node
SET snapshot.touched = $touched, snapshot.written = $written
