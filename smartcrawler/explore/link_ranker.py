"""The Link Ranker: how likely a link is to lead to a searchable form."""

from urllib.parse import unquote

from smartcrawler.learn.cue_words import cue
from smartcrawler.learn.feature_space import AdaptiveLearner, Clues, FeatureSpace
from smartcrawler.learn.topic import Topic

_SELECT_EVERY = 100


def link_clues(url: str, anchor: str, context: str) -> Clues:
    return Clues.of(unquote(url[url.index("/", 8) :]), anchor, context)


class LinkRanker:
    def __init__(self, topic: Topic, links_to_forms: FeatureSpace) -> None:
        self._topic = topic
        self.learner = AdaptiveLearner(links_to_forms, _SELECT_EVERY)
        """The Adaptive Link Learner."""

    def score(self, clues: Clues) -> float:
        """The cue words and the topic stand in until some forms have been found."""
        announced = cue(clues.anchor) + 0.7 * cue(clues.address) + 0.3 * cue(clues.context)
        on_topic = self._topic.match(clues.anchor + clues.address)
        return announced + 0.3 * on_topic + self.learner.space.similarity(clues)
