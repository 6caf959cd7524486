import os
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_settings_from_the_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SMARTCRAWLER_")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def as_if_started_by_hand(monkeypatch):
    """A test runner passes on its terminal's width, and a background job ignores Ctrl-C."""
    monkeypatch.delenv("COLUMNS", raising=False)
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
