# Who is married to whom, in English news. Works from these rules alone; `kgbuild load facts` with known couples helps.
language: en

mentions:
  person: {entities: [PERSON]}

relations:
  spouse:
    subject: person
    object: person
    symmetric: true
    prior: 0.03
    patterns:
      - "{subject} ... wife|husband|spouse|bride|groom|widow|widower ,? ADJ* NOUN* PROPN* {object}"
      - "{subject} ... marry|wed|remarry|divorce to|from? ADJ* NOUN* PROPN* {object}"
      - "{subject} ... wife|husband|spouse|widow|widower of DET? ADJ* NOUN* PROPN* {object}"
      - "{subject} ... marriage|wedding to ADJ* NOUN* PROPN* {object}"
      - "{subject} and|& {object} ,? who? AUX* ADV* marry|wed|divorce"
      - "{subject} and|& {object} ... tie the knot"
      - "couple|newlyweds|newlywed ,? {subject} and|& {object}"
      - "wedding|marriage|divorce of|between {subject} and|& {object}"
    triggers: [wife, husband, marry, marriage, wed, spouse]
    against:
      - "{subject} ... brother|sister|son|daughter|father|mother|cousin|uncle|aunt|nephew|niece ,|of? {object}"
      - "{subject} ... friend|colleague|lawyer|attorney|boss|rival|coach|teammate|boyfriend|girlfriend ,|of? {object}"
      - "{subject} , {object}"
