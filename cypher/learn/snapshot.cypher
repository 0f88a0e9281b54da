// A snapshot, the variables that have changed since it was taken, and the marginals as they were last written.
MATCH (snapshot:Snapshot) WHERE elementId(snapshot) = $node
RETURN snapshot.variables AS variables, snapshot.data AS data, snapshot.touched AS touched, snapshot.written AS written
