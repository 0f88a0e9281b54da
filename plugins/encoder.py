"""Fine-tunes a pretrained encoder. One pass over a sentence tags names, and scores each pair for each relation."""

import math
import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import torch
import transformers
from huggingface_hub import constants as hub
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from kgbuild.plugin import Claim, Lesson, Run, Sentence, Task, encoder

ENGLISH, MULTILINGUAL = "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"
EPOCHS = 6
FEWEST_STEPS = 150  # a few lessons are gone through more often
MOST_PIECES = 750_000  # in all epochs together; this bounds the time
_LONGEST = 512  # word pieces of a sentence
_BATCH = 448  # word pieces, with padding
_WIDTH, _HEADS, _REACH = 192, 4, 12
_UNSAID = 0.02  # the weight of "false" where no lesson speaks; else nothing would hold such pairs down
_RATE, _OWN_RATE = 1e-4, 7e-4  # of the top layer, and of the parts that start from nothing
_LONGEST_WAIT = 86_400  # seconds; a wait of years, as set for some mirrors, overflows the hub's client
_OUTSIDE, _FIRST, _INSIDE = range(3)


class _Text(NamedTuple):
    lesson: Lesson
    pieces: list[int]
    starts: list[int]  # the first piece of each token that is within reach
    ends: list[int]

    def runs(self) -> set[Run]:
        taught = (run for claim in self.lesson.claims for run in claim.arguments)
        found = ((one.first, one.stop) for one in self.lesson.sentence.mentions)
        return {run for run in (*taught, *found) if run[1] <= len(self.starts)}


def _overlap(one: Run, other: Run) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _padded(rows: Sequence[Sequence[Any]], filler: Any) -> Tensor:
    size = max(1, *map(len, rows))
    return torch.tensor([[*row, *[filler] * (size - len(row))] for row in rows])


def _bucket(distance: Tensor) -> Tensor:
    """Exact when near, and ever coarser."""
    return (distance.sign() * (2.2 * distance.abs().log1p()).round().clamp(max=_REACH)).long() + _REACH


class _Pairs(nn.Module):
    """A vector for each ordered pair of runs, which looks at the sentence and then at the pairs that share a run."""

    def __init__(self, size: int, relations: int) -> None:
        super().__init__()
        self.ends = nn.Linear(3 * size, 4 * _WIDTH)
        self.distance = nn.Embedding(2 * _REACH + 1, _WIDTH)
        self.mix = nn.Sequential(nn.LayerNorm(_WIDTH), nn.GELU(), nn.Linear(_WIDTH, _WIDTH))
        self.words, self.query = nn.Linear(size, 2 * _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.place = nn.Embedding(2 * _REACH + 1, 2 * _HEADS)
        self.rivals = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.merge = nn.Linear(2 * _WIDTH, _WIDTH)
        self.out = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU())
        self.scores = nn.Linear(2 * _WIDTH, relations)
        nn.init.constant_(self.scores.bias, -3.0)
        nn.init.normal_(self.distance.weight, std=0.2)
        with torch.no_grad():  # at first, a pair looks near its runs
            self.place.weight.copy_(-0.25 * (torch.arange(2 * _REACH + 1) - _REACH).abs()[:, None])

    def forward(self, states: Tensor, is_piece: Tensor, spans: Tensor) -> Tensor:
        """`spans` are first and last pieces, and -1 for padding. Gives [sentence, run, run, relation]."""
        (batch, count, _), positions = spans.shape, torch.arange(states.shape[1], device=states.device)
        is_run, (first, last) = spans[..., 0] >= 0, spans.clamp(min=0)[..., None].unbind(2)
        offsets = positions - torch.minimum(torch.maximum(positions, first), last)
        picks = (positions == first, positions == last, (offsets == 0) / (last - first + 1))
        left, right, one, other = self.ends(torch.cat([pick.float() @ states for pick in picks], -1)).chunk(4, -1)
        gaps = (first.mT - last).clamp(min=0) - (first - last.mT).clamp(min=0)
        pairs = left[:, :, None] + right[:, None] + one[:, :, None] * other[:, None] + self.distance(_bucket(gaps))
        pairs = pairs + self.mix(pairs)

        from_one, from_other = self.place(_bucket(offsets)).permute(0, 3, 1, 2).chunk(2, 1)
        bias = (from_one[:, :, :, None] + from_other[:, :, None]).flatten(2, 3)
        bias = bias.masked_fill(~is_piece[:, None, None], -math.inf)
        pairs = pairs + _attend([self.query(pairs).flatten(1, 2), *self.words(states).chunk(2, -1)], bias).view_as(
            pairs
        )

        mixed, mask = self.rivals(pairs), is_run.repeat_interleave(count, 0)[:, None, None]
        mask[..., 0] = True  # a sentence may have no run
        rows, columns = (_attend(way.flatten(0, 1).chunk(3, -1), mask) for way in (mixed, mixed.transpose(1, 2)))
        shape = batch, count, count, _WIDTH
        pairs = pairs + self.merge(torch.cat([rows.view(shape), columns.view(shape).transpose(1, 2)], -1))
        scores: Tensor = self.scores(self.out(pairs)).float()
        return scores


def _attend(parts: Sequence[Tensor], mask: Tensor) -> Tensor:
    query, key, value = (torch.unflatten(one, -1, (_HEADS, -1)).transpose(1, 2) for one in parts)
    return functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2)


class _Network(nn.Module):
    def __init__(self, name: str, relations: int) -> None:
        super().__init__()
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        config.attention_probs_dropout_prob = 0.0  # slow on a CPU
        self.depth: int = config.num_hidden_layers
        self.body = transformers.AutoModel.from_pretrained(
            name, config=config, trust_remote_code=False, dtype=torch.float32
        )
        self.tags, self.pairs = nn.Linear(config.hidden_size, 3), _Pairs(config.hidden_size, relations)
        # The lowest layers stay as they are, which saves time.
        for part, parameter in self.body.named_parameters():
            parameter.requires_grad = self.layer_of(part) >= self.depth // 4

    @staticmethod
    def layer_of(part: str) -> int:
        return int(found[1]) if (found := re.search(r"\.(\d+)\.", part)) else -1

    def optimiser(self) -> torch.optim.Optimizer:
        groups = [
            {"params": [one], "lr": _RATE * 0.9 ** (self.depth - 1 - self.layer_of(part))}
            for part, one in self.body.named_parameters()
            if one.requires_grad
        ]
        own = {"params": [*self.tags.parameters(), *self.pairs.parameters()], "lr": _OWN_RATE}
        return torch.optim.AdamW([*groups, own], betas=(0.9, 0.98), fused=True)


@encoder()
class Encoder:
    def __init__(self, task: Task) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        hub.HF_HUB_ETAG_TIMEOUT = min(hub.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
        self.task, self.relations = task, list(task.arities)
        self.name = task.model or (ENGLISH if task.languages == ["en"] else MULTILINGUAL)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.file = task.folder / "weights.safetensors"

    def learn(self, lessons: Sequence[Lesson], advance: Callable[[float], None]) -> None:
        torch.manual_seed(self.task.seed)
        texts, chance = self._texts(lessons), random.Random(self.task.seed)
        network = _Network(self.name, len(self.relations)).to(self.device).train()
        steps: list[list[_Text]] = []
        while len(steps) < FEWEST_STEPS or sum(map(len, steps)) < EPOCHS * len(texts):
            epoch = list(_batches(sorted(texts, key=lambda text: len(text.pieces) * chance.uniform(0.85, 1.15))))
            steps += chance.sample(epoch, len(epoch))
        steps = steps[: MOST_PIECES // _BATCH]
        optimiser, warm = network.optimiser(), len(steps) // 12
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / warm, (len(steps) - step) / (len(steps) - warm))
        )
        trained = {part: one for part, one in network.named_parameters() if one.requires_grad}
        for batch in steps:
            tags, runs, scores = self._forward(network, batch)
            targets, weights = (one.to(self.device) for one in self._pair_targets(batch, runs, scores.shape))
            loss = functional.binary_cross_entropy_with_logits(scores, targets, weights, reduction="sum")
            wanted = _padded(list(map(_tag_targets, batch)), -100).to(self.device)
            loss = loss + 0.3 * functional.cross_entropy(tags.mT, wanted, reduction="sum")
            loss.backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(trained.values(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            advance(1 / len(steps))
        save_file({part: one.detach().half().cpu() for part, one in trained.items()}, self.file)

    @cached_property
    def _trained(self) -> _Network:
        network = _Network(self.name, len(self.relations))
        network.load_state_dict(load_file(self.file), strict=False)
        return network.to(self.device).eval()

    def read(self, sentences: Sequence[Sentence]) -> list[list[Claim]]:
        texts, network = self._texts([Lesson(one, [], {}) for one in sentences]), self._trained
        claims: dict[Sentence, list[Claim]] = {one: [] for one in sentences}
        for batch in _batches(sorted(texts, key=lambda text: len(text.pieces))):
            with torch.no_grad():
                _, runs, scores = self._forward(network, batch)
            chances = scores.sigmoid().cpu()
            likely = chances >= self.task.floor
            for (row, one, other, number), chance in zip(
                likely.nonzero().tolist(), chances[likely].tolist(), strict=True
            ):
                relation, its = self.relations[number], runs[row]
                if max(one, other) < len(its) and self._fits(relation, its[one], its[other]):
                    arguments = (its[one], its[other])[: self.task.arities[relation]]
                    claims[batch[row].lesson.sentence].append(Claim(relation, arguments, chance))
        return [claims[one] for one in sentences]

    def _fits(self, relation: str, one: Run, other: Run) -> bool:
        """A lone argument is the pair of a run with itself."""
        return one == other if self.task.arities[relation] == 1 else not _overlap(one, other)

    def _texts(self, lessons: Sequence[Lesson]) -> list[_Text]:
        texts = []
        for lesson in lessons:
            sentence = lesson.sentence
            # A leading space makes the first word the same piece as anywhere else.
            found = self.tokenizer(
                f" {sentence.text}", return_offsets_mapping=True, truncation=True, max_length=_LONGEST
            )
            places = [
                (at, start - 1, end - 1) for at, (start, end) in enumerate(found["offset_mapping"]) if end > start
            ]
            if places:
                numbers, starts, ends = zip(*places, strict=True)
                tokens = [(at, at + len(word)) for at, word in zip(sentence.offsets, sentence.tokens, strict=True)]
                firsts = [bisect_right(ends, start) for start, _ in tokens if start < ends[-1]]
                lasts = [
                    max(first, bisect_left(starts, end) - 1) for first, (_, end) in zip(firsts, tokens, strict=False)
                ]
                texts.append(
                    _Text(lesson, found["input_ids"], [numbers[at] for at in firsts], [numbers[at] for at in lasts])
                )
        return texts

    def _forward(self, network: _Network, batch: list[_Text]) -> tuple[Tensor, list[list[Run]], Tensor]:
        pieces = _padded([text.pieces for text in batch], self.tokenizer.pad_token_id).to(self.device)
        is_piece = _padded([[True] * len(text.pieces) for text in batch], False).to(self.device)
        starts = _padded([text.starts for text in batch], 0).to(self.device)
        with _fast(self.device):
            states = network.body(input_ids=pieces, attention_mask=is_piece).last_hidden_state
        tags = network.tags(states).take_along_dim(starts[..., None], 1)
        # A name too many costs one more row of pairs; a name too few costs a fact.
        chosen = (tags - tags.new_tensor([1.5, 0, 0])).argmax(-1).tolist()
        runs = [sorted(text.runs() | _tagged(its[: len(text.starts)])) for text, its in zip(batch, chosen, strict=True)]
        spans = [[(text.starts[a], text.ends[b - 1]) for a, b in its] for text, its in zip(batch, runs, strict=True)]
        with _fast(self.device):
            scores = network.pairs(states, is_piece, _padded(spans, (-1, -1)).to(self.device))
        both_ways = torch.tensor([name in self.task.symmetric for name in self.relations], device=self.device)
        return tags, runs, torch.where(both_ways, (scores + scores.transpose(1, 2)) / 2, scores)

    def _pair_targets(self, batch: list[_Text], runs: list[list[Run]], shape: torch.Size) -> tuple[Tensor, Tensor]:
        targets, weights = torch.zeros(shape), torch.zeros(shape)
        for text, its, target, weight in zip(batch, runs, targets, weights, strict=True):
            weight[: len(its), : len(its)] = _UNSAID
            for relation, stretches in text.lesson.complete.items():
                inside = torch.tensor(
                    [at for at, run in enumerate(its) if any(a <= run[0] and run[1] <= b for a, b in stretches)],
                    dtype=torch.long,
                )
                weight[inside[:, None], inside, self.relations.index(relation)] = 1
            for relation, arguments, probability in sorted(text.lesson.claims, key=lambda claim: claim.probability):
                number = self.relations.index(relation)
                like = [[at for at, run in enumerate(its) if _overlap(run, arguments[end])] for end in (0, -1)]
                for one, other in (*product(*like), *(product(*like[::-1]) if relation in self.task.symmetric else ())):
                    if self._fits(relation, its[one], its[other]):
                        target[one, other, number], weight[one, other, number] = probability, 1
        return targets, weights


@contextmanager
def _fast(device: torch.device) -> Iterator[None]:
    """On texts as short as sentences, plain attention beats the fused kernels."""
    with torch.autocast(device.type, torch.bfloat16, _has_bfloat16(device)), sdpa_kernel(SDPBackend.MATH):
        yield


def _has_bfloat16(device: torch.device) -> bool:
    """Where it is only emulated, it is slower than single precision."""
    if device.type == "cpu":
        return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def _batches(texts: Sequence[_Text]) -> Iterator[list[_Text]]:
    batch: list[_Text] = []
    for text in texts:
        if batch and (len(batch) + 1) * len(text.pieces) > _BATCH:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def _tag_targets(text: _Text) -> list[int]:
    """The arguments of true claims, and the known mentions elsewhere."""
    taught = [run for claim in text.lesson.claims if claim.probability > 0.5 for run in claim.arguments]
    tags = [_OUTSIDE] * len(text.lesson.sentence.tokens)
    for first, stop in (*taught, *sorted(text.runs(), key=lambda run: (run[0] - run[1], run))):
        if not any(tags[first:stop]):
            tags[first:stop] = [_FIRST] + [_INSIDE] * (stop - first - 1)
    return tags[: len(text.starts)]


def _tagged(tags: Sequence[int]) -> set[Run]:
    runs: list[Run] = []
    for token, tag in enumerate(tags):
        if tag != _OUTSIDE:
            goes_on = tag == _INSIDE and runs and runs[-1][1] == token
            runs.append((runs.pop()[0] if goes_on else token, token + 1))
    return set(runs)
