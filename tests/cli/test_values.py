import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smartcrawler.cli.instructions import read_instructions
from smartcrawler.errors import InputError

NAMES = ["Smith", "O'Brien", "de la Peña"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("values") / "names.csv"

    def read(content):
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_instructions([f"last_name=@{file}"]).values["last_name"]

    return read


@pytest.mark.parametrize(
    "saved",
    [
        "Smith\nO'Brien\nde la Peña",
        "\ufeffSmith\r\nO'Brien\r\n\r\nde la Peña\r\n\x1a",
        "Smith\nO'Brien\nde la Peña\n".encode("utf-16"),
        '# from the roll\n  Smith \n\t"O\'Brien"\n“de\xa0la Peña”\nSmith',
        "Smith,,\n,,\nO'Brien,,\nde la Peña,,",
        "Smith, O'Brien, de la Peña",
        "Smith;O'Brien;de la Peña\n",
        "LAST NAME\nSmith\nO'Brien\nde la Peña",
        'Roll of 2024,,\n,,\nid,Last name,note\n1,Smith,\n2,O\'Brien,"a, b"\n3,de la Peña,',
        "sep=;\nFirst name;Last name\nAl;Smith\nBo;O'Brien\nCy;de la Peña",
        "last_name\tcount\nSmith\t1,000\nO'Brien\t2\nde la Peña\t3",
        'last name,note\nSmith,"called\n\ntwice, no answer"\nO\'Brien,\n"de la\nPeña",',
        '"Smith\n"O\'Brien\nde la Peña',
        "Smith,12\nO'Brien,7\nde la Peña,1",
        ",Smith,12\n,O'Brien,7\n,de la Peña,1",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, saved):
    assert read(saved) == NAMES


def test_a_comma_and_a_space_belong_to_the_value(read):
    assert read("Springfield, IL\nSalem, OR") == ["Springfield, IL", "Salem, OR"]


def test_a_bad_line_is_named_and_the_good_ones_are_used(read, caplog):
    assert read(f"id,last name\n1,Smith\n\n2\n3,{'x' * 501}\n4,Jones") == ["Smith", "Jones"]
    assert "line 4 is left out: it has no value" in caplog.text
    assert "line 5 is left out: its value is longer than 500" in caplog.text


def test_a_table_without_the_fields_name_says_which_column_is_used(read, caplog):
    read("Smith,12\nJones,7")
    assert "no column headed 'last_name', so its first column is used" in caplog.text


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("\n\n", "has no value for last_name"),
        ("Last name\n", "has no value for last_name"),
        (b"PK\x03\x04\x00\x00", "save it as plain text or as CSV"),
        ("a\n" * 5_000_001, "larger than the limit of 10 MB"),
    ],
    ids=["blank", "header", "xlsx", "large"],
)
def test_a_file_that_gives_nothing_is_refused(read, saved, message):
    with pytest.raises(InputError, match=message):
        read(saved)


@given(
    st.lists(st.from_regex(r'[a-z][a-z,;|"]{0,6}[a-z]', fullmatch=True), min_size=1, unique=True),
    st.sampled_from(",;\t|"),
)
def test_any_table_that_a_spreadsheet_writes_gives_its_column(read, values, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("id", "Last Name"), *enumerate(values)])
    assert read(saved.getvalue()) == values


def test_typed_values_keys_and_sites():
    told = read_instructions(
        ['city=Salem, "Paris, TX"', "city=Salem,Rome"], ["id", "https://WWW.Example.org/x=a, b"]
    )
    assert told.values == {"city": ["Salem", "Paris, TX", "Rome"]}
    assert (told.key_for("example.org"), told.key_for("other.org")) == (["a", "b"], ["id"])


def test_a_file_named_without_its_at_sign_is_not_sent_as_a_query(tmp_path):
    (tmp_path / "names.txt").write_text("Smith")
    with pytest.raises(InputError, match="write name=@"):
        read_instructions([f"name={tmp_path}/names.txt"])
