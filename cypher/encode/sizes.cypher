// How much there is to teach the encoder from.
RETURN COUNT { (:Label) } AS labels, COUNT { (:Sentence) } AS sentences
