"""A simulated web, and the crawl of it that compares SmartCrawler with a best-first crawler."""
