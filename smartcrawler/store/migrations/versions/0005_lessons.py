"""What a user has taught of a database, and how its columns are shown."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table, name in (("forms", "views"), ("forms", "lessons"), ("records", "taught")):
        op.add_column(table, sa.Column(name, sa.JSON(none_as_null=True), nullable=True))
