"""`python -m smartcrawler`."""

from smartcrawler.cli.main import run

if __name__ == "__main__":
    run()
