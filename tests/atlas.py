"""A small knowledge base, and documents whose mentions are given, so that no test rests on the entity recogniser."""

import re

from helpers import write

# id, name, type, popularity, what it is in
_PLACES = """\
us|United States|country|330000000|
fr|France|country|68000000|
de|Germany|country|84000000|
tx|Texas|state|30000000|us
il|Illinois|state|12000000|us
wv|West Virginia|state|1800000|us
by|Bavaria|state|13000000|de
paris-fr|Paris|city|2100000|fr
lyon|Lyon|city|520000|fr
nice|Nice|city|340000|fr
paris-tx|Paris|city|25000|tx
dallas|Dallas|city|1300000|tx
austin|Austin|city|970000|tx
waco|Waco|city|140000|tx
springfield|Springfield|city|110000|il
chicago|Chicago|city|2700000|il
peoria|Peoria|city|110000|il
munich|Munich|city|1500000|by
nuremberg|Nuremberg|city|520000|by
tolz|Bad Tölz|city|19000|by
who|World Health Organization|organization||
bulls|Chicago Bulls|team||chicago
bahn|Deutsche Bahn AG|company||de"""
ROWS = [line.split("|") for line in _PLACES.splitlines()]
FILES = {
    "entities": "id,name,type,popularity\n" + "".join(",".join(row[:4]) + "\n" for row in ROWS),
    "aliases": "entity,alias\nmunich,München\nnuremberg,Nürnberg\nby,Bayern\nfr,Frankreich\n",
    "facts": "subject,relation,object\n" + "".join(f"{row[0]},located_in,{row[4]}\n" for row in ROWS if row[4]),
}


def with_atlas(project, order=FILES):
    for kind in order:
        project.load(kind, write(project.folder, {f"{kind}.csv": FILES[kind]}))
    return project


def marked(id, text, **more):
    """A mention stands in square brackets, with any type after a bar."""
    plain, mentions = "", []
    for number, part in enumerate(re.split(r"[][]", text)):
        name, _, type = part.partition("|") if number % 2 else (part, "", "")
        if number % 2:
            mentions.append({"span": [len(plain), len(plain + name)], "type": type})
        plain += name
    return {"id": id, "text": plain, "mentions": mentions, **more}


def told(project, **texts):
    assert not project.ingest([marked(id, text) for id, text in texts.items()]).problems
    project.infer()
    return project


def links(project, key="entity"):
    """{(doc, text): entity}"""
    return {(row["doc"], row["text"]): row[key] for row in project.links(0)}
