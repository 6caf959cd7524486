"""The words of the simulated web. Subjects are made-up words, so no crawler can know them."""

from itertools import accumulate
from random import Random

TOPICS = 10
OWN_WORDS = 60
BORROWED_FROM_EACH_NEIGHBOUR = 15
GENERAL_WORDS = 3000

# Anchors that any link may have, whether or not it leads to a form. {} is a word of the topic.
_PLAIN = """More, Read more, Click here, Details, Overview, Information, News, About us, Services,
    Resources, Events, Help, Our work, Members, Products, Continue, Gallery, Team, History,
    Projects, Online, Library, Tools, {}, {}, {}, {} {}, {} {}, {} {}, {} {} {}, {} news, About {},
    {} guide, New {}, {} reviews, {} archive"""
# Anchors that tell of a form ahead. Half use a word for searching, and half must be learnt.
_TELLING = """Search, Advanced search, Search {}, Find a {}, {} database, {} lookup, {} catalogue,
    {} finder, Holdings, Check availability, {} in stock, Compare {}, Match a {}, {} selector,
    Enquiries, Pick a {}"""
PLAIN_ANCHORS = [anchor.strip() for anchor in _PLAIN.split(",")]
TELLING_ANCHORS = [anchor.strip() for anchor in _TELLING.split(",")]


class Vocabulary:
    """Words whose frequencies follow Zipf's law."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self._cumulative = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def draw(self, rng: Random, count: int) -> list[str]:
        return rng.choices(self.words, cum_weights=self._cumulative, k=count)

    def fill(self, rng: Random, pattern: str) -> str:
        return pattern.format(*self.draw(rng, pattern.count("{}")))


def vocabularies(rng: Random) -> tuple[Vocabulary, list[Vocabulary]]:
    """The general one, and one for each topic. A third of a topic's words are its neighbours'."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aou"]
    coined = list(dict.fromkeys("".join(rng.choices(syllables, k=3)) for _ in range(5000)))
    own = [coined[n * OWN_WORDS : (n + 1) * OWN_WORDS] for n in range(TOPICS)]
    topics = []
    for n in range(TOPICS):
        neighbours = (own[n - 1], own[(n + 1) % TOPICS])
        borrowed = [
            w for other in neighbours for w in rng.sample(other, BORROWED_FROM_EACH_NEIGHBOUR)
        ]
        words = own[n] + borrowed
        rng.shuffle(words)
        topics.append(Vocabulary(words))
    return Vocabulary(coined[TOPICS * OWN_WORDS :][:GENERAL_WORDS]), topics
