"""A whole build of the spouses corpus through the CLI, beside stock spaCy that only parses it."""

import subprocess
import time
from contextlib import suppress

import psutil
from common import KGBUILD, arguments, read_rows, scratch_project, timed

from kgbuild.runtime.conda import spacy_model


def watched(project, *command):
    """Seconds, and the peak resident memory of the command and its workers: with the server, and without."""
    server, began, peak, python = project.db.server.process(), time.perf_counter(), 0, 0
    process = psutil.Popen([*KGBUILD, "-C", project.folder, *command], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            own = sum(one.memory_info().rss for one in (process, *process.children(recursive=True)))
            peak, python = max(peak, own + server.memory_info().rss), max(python, own)
        time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - began, peak, python


def main():
    import spacy
    from peer import MODEL

    data = arguments(__doc__).shared / "data" / "spouses"
    with scratch_project("spouses") as project:
        commands = ("ingest", data / "documents.jsonl"), ("load", "facts", data / "facts.csv"), ("infer",)
        seconds, peaks, _ = zip(*(watched(project, *command) for command in commands), strict=True)
    texts, nlp = [one["text"] for one in read_rows(data / "documents.jsonl")], spacy.load(spacy_model(MODEL))
    stock, words = timed(lambda: sum(1 for _ in nlp.pipe(texts))), sum(len(text.split()) for text in texts)
    stages = ", ".join(f"{command[0]} {time:.0f} s" for command, time in zip(commands, seconds, strict=True))
    print(
        f"kgbuild   {sum(seconds):4.0f} s, {words / sum(seconds):.0f} words/s ({stages}), {max(peaks) / 2**30:.1f} GiB"
    )
    print(f"nlp.pipe  {stock:4.0f} s, {words / stock:.0f} words/s")


if __name__ == "__main__":
    main()
