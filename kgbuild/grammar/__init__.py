"""What a parsed sentence states, in spaCy's English (ClearNLP) and German (TIGER) dependency labels."""
