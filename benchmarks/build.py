"""A whole build of the spouses corpus through the CLI, beside stock spaCy that only parses it."""

from common import arguments, read_rows, scratch_project, timed, watched

from kgbuild.runtime.conda import spacy_model


def main():
    import spacy
    from peer import MODEL

    data = arguments(__doc__).shared / "data" / "spouses"
    with scratch_project("spouses") as project:
        commands = ("ingest", data / "documents.jsonl"), ("load", "facts", data / "facts.csv"), ("infer",)
        costs = {command[0]: watched(project, *command) for command in commands}
    texts, nlp = [one["text"] for one in read_rows(data / "documents.jsonl")], spacy.load(spacy_model(MODEL))
    stock, words = timed(lambda: sum(1 for _ in nlp.pipe(texts))), sum(len(text.split()) for text in texts)
    for name, cost in costs.items():
        busy = ", ".join(f"{who} {seconds:.0f} s" for who, seconds in cost.busy.items())
        print(f"{name:9} {cost.seconds:4.0f} s, {cost.peak:.1f} GiB; processor time: {busy}")
    for name, seconds in (("kgbuild", sum(cost.seconds for cost in costs.values())), ("nlp.pipe", stock)):
        print(f"{name:9} {seconds:4.0f} s, {words / seconds:.0f} words/s")


if __name__ == "__main__":
    main()
