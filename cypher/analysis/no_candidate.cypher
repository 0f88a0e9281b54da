// True labels that no candidate has, with the types of the mentions at each argument. An empty list is a missed mention.
MATCH (label:Label {label: true, problem: 'no candidate has its mentions'}), (document:Document {id: label.doc})
WITH label, document, [at IN range(0, size(label.spans) - 2, 2) | label.spans[at..at + 2]] AS spans
RETURN label.relation AS relation, [span IN spans | substring(document.text, span[0], span[1] - span[0])] AS arguments,
       [span IN spans | [(document)-[:HAS_SENTENCE]->()-[:HAS_MENTION]->(mention)
                         WHERE mention.start < span[1] AND span[0] < mention.end | mention.type]] AS types,
       label.doc AS doc
ORDER BY relation, doc, arguments LIMIT 200
