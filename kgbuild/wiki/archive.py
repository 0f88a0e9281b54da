"""A model in the store: JSON and raw arrays, so that reading it runs no code."""

import json
import zlib
from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from kgbuild.store.connection import Store
from kgbuild.wiki.classify import Classifier, Vocabulary
from kgbuild.wiki.evidence import Precedents
from kgbuild.wiki.extractors import Weights
from kgbuild.wiki.lexicon import Lexicon
from kgbuild.wiki.model import Extractor, Model
from kgbuild.wiki.refine import Attribute, Class
from kgbuild.wiki.weighing import Fitness, Weigher

_PAGE = 2**22  # bytes
_TYPE = "|type"  # no title or token can be this
_PARTS = (Attribute, Class, Classifier, Extractor, Fitness, Lexicon, Model, Precedents, Vocabulary, Weigher, Weights)


def save_model(store: Store, model: Model | None) -> None:
    arrays = bytearray()

    def plain(item: Any) -> dict[str, Any]:
        if is_dataclass(item):
            return {_TYPE: type(item).__name__, **{one.name: getattr(item, one.name) for one in fields(item)}}
        if sparse.issparse(item):
            return {_TYPE: "sparse", "arg1": (item.data, item.indices, item.indptr), "shape": item.shape}
        arrays.extend(bytes(-len(arrays) % 8) + item.tobytes())
        return {_TYPE: "array", "shape": item.shape, "dtype": item.dtype.str, "offset": len(arrays) - item.nbytes}

    data = zlib.compress(json.dumps(model, default=plain).encode() + b"\n" + arrays, 1) if model else b""
    store.run("wiki/drop_model")
    for number, start in enumerate(range(0, len(data), _PAGE)):
        store.run("wiki/add_model_page", number=number, data=data[start : start + _PAGE])


@lru_cache(maxsize=1)
def stored_model(store: Store, _version: str) -> Model | None:
    """None where the wiki has too few infoboxes to learn from."""
    if not (data := b"".join(store.column("wiki/model"))):
        return None
    text, _, arrays = zlib.decompress(data).partition(b"\n")
    parts = {one.__name__: one for one in _PARTS}

    def built(item: dict[str, Any]) -> Any:
        kind = item.pop(_TYPE, None)
        if kind == "array":
            return np.ndarray(buffer=arrays, **item)
        if kind == "sparse":
            return sparse.csr_array(tuple(item["arg1"]), tuple(item["shape"]), copy=True)
        return parts[kind](**item) if kind else item

    model: Model = json.loads(text, object_hook=built)
    return model
