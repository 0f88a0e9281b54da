"""How far the order of arrival changes links, how good local embeddings are, and FastRP beside GraphSAGE."""

import random
import time
from collections import defaultdict

import numpy as np
from common import arguments, read_rows, scratch_project
from linking import load

from kgbuild.knowledge.vectors import direction

ARTICLES = 300
SAGE = [
    """MATCH (a)-[:LOADED_FACT]->(b)
       RETURN gds.graph.project('sage', a, b, {
         sourceNodeProperties: {rank: log(a.rank), size: log(1.0 + a.popularity), degree: log(1.0 + a.degree)},
         targetNodeProperties: {rank: log(b.rank), size: log(1.0 + b.popularity), degree: log(1.0 + b.degree)}
       }, {undirectedRelationshipTypes: ['*']}).nodeCount""",
    """CALL gds.beta.graphSage.train('sage', {modelName: 'sage', featureProperties: ['rank', 'size', 'degree'],
       embeddingDimension: 32, epochs: 1, randomSeed: 1}) YIELD trainMillis RETURN trainMillis""",
    """CALL gds.beta.graphSage.stream('sage', {modelName: 'sage'}) YIELD nodeId, embedding
       WITH gds.util.asNode(nodeId).id AS id, embedding WHERE id IN $ids RETURN id, embedding""",
]


def least_variance(gold, namesakes, vectors):
    """How often the namesake nearest to the document's other true entities is the true one."""
    right = []
    for entities in gold.values():
        for id in (id for id in entities if len(namesakes[id]) > 1 and len(entities) > 1):
            centre = sum(vectors[other] for other in entities - {id})
            right.append(max(namesakes[id], key=lambda one: vectors[one] @ centre) == id)
    return f"{np.mean(right):.3f} of {len(right)}"


def compare_embeddings(project, data):
    gold = defaultdict(set)
    for row in (row for row in read_rows(data / "lgl.links.jsonl") if row["entity"]):
        gold[row["doc"]].add(row["entity"])
    text = "MATCH (e:Entity) WHERE e.id IN $ids MATCH (n:Entity {key: e.key}) WHERE n.degree > 0 RETURN e.id, n.id, n.embedding"  # noqa: E501
    namesakes, fast = defaultdict(list), {}
    for id, other, vector in map(dict.values, project.query(text, {"ids": list(set().union(*gold.values()))})):
        namesakes[id].append(other)
        fast[other] = direction(vector)
    print("FastRP chooses the true namesake in", least_variance(gold, namesakes, fast), flush=True)
    began, rows = time.perf_counter(), [project.query(query, {"ids": list(fast)}, write=True) for query in SAGE][-1]
    sage = {row["id"]: np.array(row["embedding"]) for row in rows}
    print(
        f"GraphSAGE in {least_variance(gold, namesakes, sage)}, after {time.perf_counter() - began:.0f} s", flush=True
    )
    project.query("CALL gds.graph.drop('sage') YIELD graphName RETURN graphName", write=True)


def compare_orders(project, data):
    rows = [{"id": row["id"], "text": row["text"]} for row in read_rows(data / "lgl.documents.jsonl")[:ARTICLES]]

    def links():
        return {(row["doc"], *row["span"]): row["id"] for row in project.links(0)}

    project.ingest(rows)
    project.infer()
    together = links()
    text = "MATCH (e:Entity&!LoadedEntity)<--(f:Fact WHERE f.published > 0)-->(:LoadedEntity) WHERE e.localEmbedding IS NOT NULL RETURN DISTINCT e.id, e.localEmbedding, e.embedding"  # noqa: E501
    local = {row["e.id"]: row["e.localEmbedding"] for row in project.query(text) if not row["e.embedding"]}
    project.infer(full=True)
    pairs = [(local[row["e.id"]], row["e.embedding"]) for row in project.query(text) if row["e.id"] in local]
    cosines = [direction(one) @ direction(other) for one, other in pairs if other]
    print(f"{len(cosines)} new entities beside loaded ones: median cosine to the full ranking {np.median(cosines):.2f}")
    project.remove(*(row["id"] for row in rows))
    project.infer(full=True)
    for row in random.Random(0).sample(rows, len(rows)):
        project.add(row)
    apart = links()
    differing = sum(apart[key] != together[key] for key in together)
    print(f"one at a time, shuffled: {differing} of {len(together)} links differ; faults: {project.check()}")


def main():
    data = arguments(__doc__).shared / "data/places"
    with scratch_project("blank") as project:
        load(project, data)
        compare_orders(project, data)
        compare_embeddings(project, data)


if __name__ == "__main__":
    main()
