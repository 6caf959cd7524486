"""The crawl named `default`, which the command line runs too. Both obey what either was told."""

from dataclasses import replace

from smartcrawler.crawl.kept_settings import DEFAULTS, FOR_ONE_RUN, RunSettings
from smartcrawler.service.options import Options
from smartcrawler.settings import Settings

_IN_BOTH = (Options.model_fields.keys() & DEFAULTS.keys()) - FOR_ONE_RUN
_TOLD = ("values", "dates")


def options_from(kept: RunSettings, options: Options) -> Options:
    unset = Options().model_dump(include=_IN_BOTH)
    settings = {name: kept.settings.get(name, unset[name]) for name in _IN_BOTH}
    return options.model_copy(update=settings | {n: kept.instructions.get(n, {}) for n in _TOLD})


def with_options(kept: RunSettings, options: Options) -> RunSettings:
    others = {name: value for name, value in kept.settings.items() if name not in _IN_BOTH}
    chosen = options.model_dump(include=_IN_BOTH, exclude_defaults=True)
    told = {name: value for name, value in kept.instructions.items() if name not in _TOLD}
    told |= options.model_dump(include=set(_TOLD), exclude_defaults=True)
    return replace(kept, settings=others | chosen, instructions=told)


def with_kept(operator: Settings, kept: RunSettings) -> Settings:
    """For what the console has no option for. Only the operator opens a private network."""
    names = kept.settings.keys() - _IN_BOTH - operator.model_fields_set - {"allow_net"}
    return operator.model_copy(update=kept.settings_under(operator).model_dump(include=names))
