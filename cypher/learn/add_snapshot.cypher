// Stores a snapshot of a component.
CREATE (snapshot:Snapshot {layer: $layer, variables: $variables, data: $data, touched: [], written: $written})
RETURN elementId(snapshot) AS node
