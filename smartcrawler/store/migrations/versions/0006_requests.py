"""A crawl's requests before its latest refresh. Those of refreshes until now were not kept."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    column = sa.Column("earlier_requests", sa.BigInteger, nullable=False, server_default="0")
    op.add_column("crawls", column)
