"""The three condition learners: NLR (after WIEN), SM (after SoftMealy) and FT (after FiVaTech).

Each turns token sequences that run away from a boundary into a pattern. A sequence that runs
backwards, from the end of a text, gives its pattern's parts in reverse.
"""

from collections.abc import Callable, Sequence
from itertools import groupby

from smartcrawler_extractors.paper.tokens import Fragment, Kind, Token
from smartcrawler_extractors.transducer import Condition

_Tokens = tuple[Token, ...]
_Parts = list[list[str]]
_Induce = Callable[[list[_Tokens]], _Parts]
_Node = tuple[str, tuple[str, ...]]
_TEXT = "[^<]*"


def nlr(sources: list[Fragment], separators: list[Fragment], targets: list[Fragment]) -> Condition:
    """The tokens that all the values, and all the separators, have in common at each end."""
    return _condition(_common_tokens, sources, separators, targets)


def sm(sources: list[Fragment], separators: list[Fragment], targets: list[Fragment]) -> Condition:
    """The tokens up to the nearest word, aligned and generalised."""
    return _condition(_generalised_context, sources, separators, targets)


def ft(sources: list[Fragment], separators: list[Fragment], targets: list[Fragment]) -> Condition:
    """The separators, by multiple alignment. Of a value, only a tag at its edge plays a part."""
    return _condition(_aligned, _edge_tags(sources), separators, _edge_tags(targets))


def _edge_tags(values: list[Fragment]) -> list[Fragment]:
    """Records often touch, and then their own tags are all that parts them."""
    edges = [Fragment(value.head[:1], value.tail[:1]) for value in values]
    tags = all(token.kind is Kind.TAG for edge in edges for token in (*edge.head, *edge.tail))
    return edges if tags else []


def _condition(
    induce: _Induce, sources: list[Fragment], separators: list[Fragment], targets: list[Fragment]
) -> Condition:
    def pattern(sequences: list[_Tokens], direction: int) -> str:
        alternatives = induce(list(dict.fromkeys(sequences))) if sequences else []
        return "|".join("".join(parts[::direction]) for parts in alternatives)

    return Condition(
        pattern([value.tail for value in sources], -1),
        pattern([text.head for text in separators], 1),
        pattern([text.tail for text in separators], -1),
        pattern([value.head for value in targets], 1),
    )


def _common_tokens(sequences: list[_Tokens]) -> _Parts:
    parts = []
    for column in zip(*sequences, strict=False):
        if len(set(column)) > 1:
            break
        parts.append(column[0].patterns[0])
    return [parts]


def _generalised_context(sequences: list[_Tokens]) -> _Parts:
    """Contexts with the same kinds of token are aligned; the others become alternatives."""
    aligned: dict[tuple[object, ...], list[_Tokens]] = {}
    for tokens in sequences:
        word = next((n for n, token in enumerate(tokens) if token.kind is Kind.WORD), len(tokens))
        context = tokens[: word + 1]
        kinds = tuple(token if token.kind is Kind.EDGE else token.kind for token in context)
        aligned.setdefault(kinds, []).append(context)
    return [
        [_least_general(column) for column in zip(*contexts, strict=True)]
        for _, contexts in sorted(aligned.items(), key=lambda entry: -len(entry[0]))
    ]


def _least_general(tokens: Sequence[Token]) -> str:
    return next(one for one in tokens[0].patterns if all(one in token.patterns for token in tokens))


def _aligned(sequences: list[_Tokens]) -> _Parts:
    """FiVaTech's peer matrix: shift each column down until every row holds one symbol.

    A row with gaps is optional. All texts are peers, and texts that differ become a wildcard.
    """
    columns = [_nodes(tokens) for tokens in sequences]
    parts: list[str] = []
    while any(columns):
        heads = dict.fromkeys(column[0][0] for column in columns if column)
        symbol = min(heads, key=lambda head: sum(_comes_later(head, one) for one in columns))
        row = [column.pop(0)[1] for column in columns if column and column[0][0] == symbol]
        patterns = row[0] if len(set(row)) == 1 else (_TEXT,)
        parts += patterns if len(row) == len(columns) else [f"(?:{one})?" for one in patterns]
    return [parts]


def _nodes(tokens: _Tokens) -> list[_Node]:
    """(symbol, patterns) for each tag and each text."""
    nodes: list[_Node] = []
    for is_tag, run in groupby(tokens, key=lambda token: token.kind in (Kind.TAG, Kind.EDGE)):
        patterns = [token.patterns[0] for token in run]
        nodes += [(one, (one,)) for one in patterns] if is_tag else [(_TEXT, tuple(patterns))]
    return nodes


def _comes_later(symbol: str, column: list[_Node]) -> bool:
    return bool(column) and column[0][0] != symbol and any(one == symbol for one, _ in column)
