"""A licence lookup on real ASP.NET WebForms, with its true records and its request log."""

from tests.support.webforms.optimum import best_pages, fewest_requests
from tests.support.webforms.server import needs_webforms, serve_webforms

__all__ = ["best_pages", "fewest_requests", "needs_webforms", "serve_webforms"]
