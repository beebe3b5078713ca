"""All rows here are invented."""

import gzip
import io
import sys

import pytest

from mlcore.rows import BadFile, parse_label, read_rows

CLEAN = [{"id": "1", "text": "hi, all; ok"}, {"id": "2", "text": "caf\u00e9"}]


@pytest.fixture
def read(tmp_path):
    def read(content, name="posts.csv", required=("text",)):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, required=required, optional=["id", "reason", "external_id"]))

    return read


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"hi, all; ok"\n2,caf\u00e9\n',
        '\ufeffid,text\r\n1,"hi, all; ok"\r\n2,caf\u00e9',
        'id,text\r1,"hi, all; ok"\r2,caf\u00e9\r',
        'sep=;\n ID ;"Text"\n1;"hi, all; ok"\n2;caf\u00e9\n',
        "text\tid\nhi, all; ok\t1\ncaf\u00e9\t 2 \n",
        'id, text\n1, "hi, all; ok"\n2, caf\u00e9\n',
        '\nText\nExported,Monday\n,\nid,text\n\n1,"hi, all; ok"\n , \n2,caf\u00e9\n\n',
        ',id,text,notes,,\n0,1,"hi, all; ok",x,,\n1,2,caf\u00e9\n',
        'id,text,reason\n1,"hi, all; ok", \nid,text,reason\n2,caf\u00e9,,,\n',
        '\ufeff{"id": 1, "text": "hi, all; ok"}\r\n\n{"ID": "2", "Text": "caf\\u00e9", "x": {}}',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    rows = read(content)
    assert [row.values for row in rows] == CLEAN
    assert [row.error for row in rows] == [None, None]


def test_a_gzipped_file_is_read_and_a_broken_one_is_named(read):
    packed = gzip.compress(b'{"text": "hello"}\n')
    assert read(packed, "posts.jsonl.gz")[0].values == {"text": "hello"}
    for broken in (packed[:-9], b"text\nhello"):
        with pytest.raises(BadFile, match="cut short or is not a gzip"):
            read(broken, "posts.jsonl.gz")


def test_a_bad_first_line_of_json_lines_costs_no_other(read):
    bad, good = read('# export\n{"text": "hello"}\n', "posts.jsonl")
    assert "not valid JSON" in bad.error
    assert good.values == {"text": "hello"}


def test_standard_input_is_read_and_left_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"text\nhello\n")))
    assert [row.values for row in read_rows("-", required=["text"])] == [{"text": "hello"}]
    assert not sys.stdin.closed


def test_text_is_kept_exactly_and_rows_know_their_line(read):
    long = "word " * 60_000
    rows = read(f'Posts\nExternal ID,text\na," one\r\n\r\n""two"" "\n\nb,{long}\n')
    assert [(row.line, row.values) for row in rows] == [
        (3, {"external_id": "a", "text": ' one\r\n\r\n"two" '}),
        (7, {"external_id": "b", "text": long}),
    ]


def test_a_single_column_keeps_its_commas_semicolons_and_speech(read):
    texts = ["well, no; maybe\tso", '"No," she said', "text"]
    rows = read("text\n" + "\n".join(texts) + '\n"a, b\nc"\n')
    assert [row.values["text"] for row in rows] == [*texts, "a, b\nc"]


def test_json_values_keep_their_meaning(read):
    rows = read(
        '{"id": 12345678901234567890123, "text": "a\\ud83d", "reason": ["spam", "offensive"]}\n'
        '{"id": null, "text": "b\u2028c", "reason": []}\n'
    )
    assert [row.values for row in rows] == [
        {"id": "12345678901234567890123", "text": "a\ufffd", "reason": "spam,offensive"},
        {"text": "b\u2028c"},
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("7,secret, and more", "3 cells, but the header names 2"),
        ("7", 'no "text"'),
        ("7,  ", 'no "text"'),
        ('7,"a "secret" b"', "stray quotation mark"),
        ('{"id": 7, "text": "secret', "not valid JSON"),
        ('{"id": 7, "body": "secret"}', 'no "text"'),
        ('{"text": ["secret"]}', "a list or an object"),
        ('{"text": "secret", "Text": "b"}', "twice"),
        ('["secret"]', "not a JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="nested"),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(read, bad, cause):
    top, good = ("id,text", "8,fine") if bad[0] == "7" else ('{"text": "a"}', '{"text": "fine"}')
    *_, row, after = read(f"{top}\n{bad}\n{good}\n")
    assert row.line == 2
    assert cause in row.error
    assert "secret" not in row.error
    assert (after.line, after.values["text"], after.error) == (3, "fine", None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "no rows"),
        ("id,body\n1,hello\n", 'line 1 has no column named "text"'),
        ("id,kind,body\n1,text,hello\n2,text,bye\n", 'no column named "text"'),
        ("hello, you; there\tnow | ok\n", 'no column named "text"'),
        ("text,Text\na,b\n", 'names "text" twice'),
        ('id,text\n1,"open\n2,next\n', "line 2 opens a quotation mark"),
        ('id,text\n1,"open\n2,"next"\n', "line 2 opens a quotation mark"),
        ('id,text\n1,ok\n2,"open', "line 3 opens a quotation mark"),
        ("text\nok\ncaf\u00e9\n".encode("cp1252"), "line 3 is not UTF-8"),
        ("text\nok\n".encode("utf-16"), "line 1 is not UTF-8"),
        ("text\nok\n".encode("utf-16-le"), "line 1 is not UTF-8"),
        ('[\n {"text": "a"}\n]', "Save it as JSON Lines"),
        ('{\n "text": "a"\n}', "Save it as JSON Lines"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(read, content, message):
    with pytest.raises(BadFile, match=message):
        read(content)


def test_only_the_missing_column_is_asked_for(read):
    with pytest.raises(BadFile, match='line 2 has no column named "label"\\.'):
        read("Posts\nid;text\n1;a\n", required=("text", "label"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadFile, match=r"absent\.csv cannot be opened: No such file"):
        list(read_rows(tmp_path / "absent.csv", required=["text"]))


def test_labels():
    assert [parse_label(value) for value in ("1", " TRUE ", "Yes", "1.0")] == [1] * 4
    assert [parse_label(value) for value in ("0", "false", "NO", "0.0")] == [0] * 4
    with pytest.raises(ValueError, match="'maybe'"):
        parse_label("maybe")


def test_a_post_in_the_label_column_is_not_quoted():
    with pytest.raises(ValueError, match=r"^The label is not"):
        parse_label("my dad hits me")
