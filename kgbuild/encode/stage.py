"""Trains the encoder when that is due, and has it read the documents that it has not read."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from kgbuild.corpus.nodes import claims_property, stored_documents, stored_sentences
from kgbuild.corpus.writer import Parsed, Writer
from kgbuild.encode import lessons
from kgbuild.errors import KgbuildError, file_errors
from kgbuild.learn.odds import sigmoid
from kgbuild.plugin import Reader, Task
from kgbuild.progress import batches, log, progress_bar
from kgbuild.resources import PLUGINS, digest
from kgbuild.schema import claims
from kgbuild.schema.definition import Schema
from kgbuild.schema.plugins import load_plugin
from kgbuild.store import cascade
from kgbuild.store.connection import Store

MOST_DRIFT = 0.2  # by which the number of labels, or of sentences, may change before it is trained again
_SHIPPED = PLUGINS / "encoder.py"
_loaded: dict[Path, Reader] = {}  # the last one used


def require_installed(schema: Schema) -> None:
    if schema.settings.encoder and not schema.functions_of("encoder") and not find_spec("transformers"):
        raise schema.file.error(["encoder"], "this needs an extra: pip install 'kgbuild[encoder]'")


def train_if_due(store: Store, schema: Schema, supervision: str, full: bool, apply_rules: Callable[[], object]) -> bool:
    """`supervision` is a checksum of the rules and what they read. Tells whether `apply_rules` was called."""
    state, settings = store.state(), schema.settings
    if not settings.encoder:
        if state.get("encoder_setup"):
            store.remember(encoder=None, encoder_setup=None)
        return False
    own = [one.checksum for one in schema.functions_of("encoder")] or digest(_SHIPPED.read_text("utf-8"))
    shapes = [(name, one.roles, one.symmetric) for name, one in settings.relations.items()]
    task, sizes = digest(own, shapes, settings.encoder, settings.seed), list(store.run("encode/sizes")[0])
    setup = digest(task, schema.mentions_checksum(), supervision)
    is_near = all(
        abs(new - old) <= MOST_DRIFT * old for new, old in zip(sizes, state.get("encoder_sizes", sizes), strict=True)
    )
    is_there = not state.get("encoder") or _folder(schema, state["encoder"]).is_dir()
    if not full and is_near and is_there and state.get("encoder_setup") == setup:
        return False
    readable = [name for name, one in settings.relations.items() if len(one.roles) <= 2]
    labelled = [name for name in lessons.labelled_relations(store, settings) if name in readable]
    if ruled := [name for name in readable if name not in labelled]:
        apply_rules()
    taught = lessons.read_lessons(store, schema, labelled, ruled)
    languages, version = sorted({one.sentence.language for one in taught}), None
    if sum(claim.probability > 0.5 for one in taught for claim in one.claims) < lessons.ENOUGH_LABELS:
        log.warning("The encoder waits for %d true examples, from labels or rules.", lessons.ENOUGH_LABELS)
    elif not (folder := _folder(schema, version := digest(task, lessons.checksum(taught)))).is_dir():
        log.info("Training the encoder on %d sentences. Without a GPU, this can take most of an hour.", len(taught))
        with file_errors(folder), progress_bar("Training the encoder", 1000) as advance:
            (unfinished := folder.with_suffix(".part")).mkdir(parents=True, exist_ok=True)
            with _blamed(schema):
                _make(schema, languages, unfinished).learn(taught, lambda share: advance(1000 * share))
            unfinished.rename(folder)
    store.remember(
        encoder=version,
        encoder_setup=setup,
        encoder_sizes=sizes,
        encoder_languages=languages,
        encoder_labelled=labelled,
        encoder_ruled=ruled,
    )
    for old in set(_folder(schema, "").glob("*")) - {_folder(schema, version or "")}:
        shutil.rmtree(old, ignore_errors=True)
    return bool(ruled)


def read_due(store: Store, schema: Schema) -> None:
    """Also takes back the claims of an encoder that was turned off."""
    state = store.state()
    version, is_new = state.get("encoder"), state.get("encoder") != state.get("encoded")
    if not (version or is_new):
        return
    if is_new:
        store.remember(encoded="in part", learned=None)
    writer = Writer(store, schema)
    due = store.column("encode/all_unread" if is_new else "encode/pending_unread", version=version or "")
    with progress_bar("Encoding documents", len(due)) as advance:
        for ids in batches(due, 200):
            sentences = stored_sentences(store, ids)
            parsed = [(document, sentences[document.id]) for document, _ in stored_documents(store, ids)]
            read(store, writer, schema, parsed)
            rows = [{"id": one.id, "claims": list(map(claims_property, its))} for one, its in parsed]
            with store.transaction():
                if differing := writer.differing(parsed):
                    writer.write(differing, same_settings=True)
                cascade.delete(store, store.column("encode/factors", ids=ids, rule=claims.NAME))
                store.write("encode/set_claims", rows, version=version)
            advance(len(ids))
    if is_new:
        store.remember(encoded=version)


def read(store: Store, writer: Writer, schema: Schema, parsed: Parsed) -> None:
    """Fills each sentence's `claims`."""
    state = store.state()
    for document, sentences in parsed:
        writer.finder.find_unaided(document, sentences)
    if not state.get("encoder"):
        return
    folder, due = _folder(schema, state["encoder"]), [one for _, its in parsed for one in its]
    if not folder.is_dir():
        raise KgbuildError(f"The trained encoder is not in {folder}. Run `kgbuild infer --full` to train it again.")
    with _blamed(schema):
        if folder not in _loaded:
            _loaded.clear()
            _loaded[folder] = _make(schema, state["encoder_languages"], folder)
        for sentence, found in zip(due, _loaded[folder].read(due), strict=True):
            sentence.claims = [claim._replace(probability=round(claim.probability, 5)) for claim in found]


def _folder(schema: Schema, version: str) -> Path:
    return schema.folder / ".kgbuild" / "encoder" / version


def _make(schema: Schema, languages: Sequence[str], folder: Path) -> Reader:
    settings = schema.settings
    model = settings.encoder if isinstance(settings.encoder, str) else None
    model = str(schema.folder / model) if model and (schema.folder / model).is_dir() else model
    arities = {name: len(one.roles) for name, one in settings.relations.items() if len(one.roles) <= 2}
    symmetric = [name for name, one in settings.relations.items() if one.symmetric]
    task = Task(model, list(languages), arities, symmetric, settings.seed, folder, sigmoid(claims.LOWEST))
    reader: Reader = (
        schema.functions_of("encoder") or load_plugin(_SHIPPED, _SHIPPED.read_text("utf-8"), "", settings)
    )[0].call(task)
    return reader


@contextmanager
def _blamed(schema: Schema) -> Iterator[None]:
    if own := schema.functions_of("encoder"):
        with own[0].blamed(None):
            yield
        return
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        raise schema.file.error(["encoder"], f"the model failed: {error}") from error
