# Fifteen relations between people, organisations, places and dates, in English.
# They work from these rules alone, and get much better with `kgbuild load labels`.
language: en

mentions:
  person:
    entities: [PERSON]
    pronouns: [he, him, his, she, her, who, whom, whose, i, me, my, they, their, we, our]
  organization:
    entities: [ORG]
    pronouns: [it, its, which, where, we, our, their, they, that]
  place: {entities: [GPE, LOC]}
  nation: {entities: [NORP]}
  # plugins/mentions.py finds these two, and mends some names of the others.
  date: {link: false}
  name:   # a name that the model missed, or took for something else

relations:
  spouse:
    subject: [person, name]
    object: [person, name]
    symmetric: true
    patterns:
      - "{subject} ... wife|husband|spouse|widow|widower ,|is|was? ADJ* NOUN* PROPN* {object}"
      - "{subject} ... marry|wed|remarry to? ADJ* NOUN* PROPN* {object}"
      - "{subject} ... married in|on ... to {object}"
      - "{subject} ... wife|husband|spouse|widow|widower of DET? ADJ* NOUN* PROPN* {object}"
      - "{subject} ... marriage to {object}"
      - "{subject} and {object} ,? who? AUX* ADV* marry|wed"

  child_of:
    subject: [person, name]
    object: [person, name]
    patterns:
      - "{subject} ... son|daughter|child of DET? ADJ* NOUN* PROPN* {object}"
      - "{subject} ... born to {object}"
      - "{subject} 's? father|mother ,|was|is? {object}"
      - "{object} 's? ADJ* son|daughter ,|is|was? {subject}"
      - "{object} ... father|mother of {subject}"
      - "{object} ... have NUM|DET ADJ* son|daughter|child ,|:|-? {subject}"

  date_of_birth:
    subject: [person, name]
    object: date
    functional: true
    patterns:
      - "{subject} ... born on|in? {object}"
      - "{subject} ... born in PROPN* ,? PROPN* ,? on|in {object}"
      - "{subject} ( {object} -|–|— NUM|PROPN"
      - "born on|in {object} ... , {subject}"

  date_of_death:
    subject: [person, name]
    object: date
    functional: true
    patterns:
      - "{subject} ... die|death ... {object}"
      - "{subject} ... pass away on|in {object}"
      - "{subject} ( ... -|–|— {object} )"

  place_of_birth:
    subject: [person, name]
    object: [place, name]
    patterns:
      - "{subject} ... born and? raised? in|at {object}"
      - "{subject} ... born in|at PROPN* , {object}"
      - "{subject} ... born on|in? NUM? PROPN? NUM? ,? NUM ,? in|at {object}"
      - "{subject} ... native of {object}"
      - "born and? raised? in {object} ... , {subject}"

  place_of_residence:
    subject: [person, name]
    object: [place, name]
    patterns:
      - "{subject} ... live|reside|settle|raise ADV? in {object}"
      - "{subject} ... live|reside|settle|raise ADV? in PROPN* , {object}"
      - "{subject} ... live|reside with ... in {object}"
      - "{subject} ... grow up in {object}"
      - "{subject} ... move|relocate|emigrate|immigrate back? to the? {object}"
      - "{subject} ... resident of {object}"

  nationality:
    subject: [person, name]
    object: [nation, place]
    patterns:
      - "{subject} ... be a|an ADJ* {object} ADJ* NOUN"
      - "{subject} , a|an ADJ* {object} ADJ* NOUN"
      - "{subject} ... citizen of the? {object}"

  educated_at:
    subject: [person, name]
    object: [organization, name]
    patterns:
      - "{subject} ... attend the? {object}"
      - "{subject} ... study|educate|graduate|degree|doctorate|phd|ph.d.|alumnus|student ... at|from|of the? {object}"

  employee_or_member_of:
    subject: [person, name]
    object: [organization, name]
    patterns:
      - "{subject} ... work|serve|teach|employ|play ... at|for|with|by the? {object}"
      - "{subject} ... join the? {object}"
      - "{subject} ... member|employee|professor|director|president|chairman|manager|partner|head|ceo|officer|executive|engineer at|of|for the? {object}"

  political_affiliation:
    subject: [person, name]
    object: [organization, nation, name]
    # plugins/parties.py holds this relation's rule.
    triggers: []

  ceo:
    changing: object
    subject: [organization, name]
    object: [person, name]
    patterns:
      - "{object} ... ceo of|at|for the? {subject}"
      - "{object} ... chief executive officer? of|at the? {subject}"
      - "{subject} 's? ceo ,|is|was? {object}"
      - "{subject} 's? chief executive officer? ,|is|was? {object}"
      - "ceo of {subject} ,|is|was {object}"

  founded_by:
    subject: [organization, name]
    object: [person, name]
    patterns:
      - "{subject} ... founded|established|formed|started|created|cofounded ... by ADJ* NOUN* {object}"
      - "{subject} ... founded|established|formed|started|created|cofounded ... by PROPN* and {object}"
      - "{object} ... founded|cofounded|established|started|launched the? {subject}"
      - "{object} ... founder|cofounder and? PROPN* NOUN* of the? {subject}"
      - "{subject} 's? co? -? founder {object}"

  date_founded:
    subject: [organization, name]
    object: date
    functional: true
    patterns:
      - "{subject} ... founded|established|formed|incorporated|created ... in|on {object}"
      - "founded|established|formed|started|launched the? {subject} in|on {object}"
      - "founded|established in|on {object} ... , the? {subject}"

  headquarters:
    subject: [organization, name]
    object: [place, name]
    patterns:
      - "{subject} ... headquartered|headquarters|based|located AUX? in|at {object}"
      - "{subject} ... headquartered|headquarters|based|located AUX? in|at PROPN* , {object}"
      - "{object} - based ADJ* NOUN* {subject}"
      - "headquartered|based in {object} ... , the? {subject}"

  subsidiary_of:
    subject: [organization, name]
    object: [organization, name]
    patterns:
      - "{subject} ... subsidiary|division|unit company? of DET? ADJ* NOUN* {object}"
      - "{subject} ... owned|acquired by the? {object}"
      - "{object} 's? subsidiary ,? {subject}"
      - "{object} AUX? acquire|own {subject}"
      - "{object} ... parent company? of {subject}"
