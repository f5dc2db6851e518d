import gzip
import io
import json
import zipfile
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from operations.importing.reading import json_scanner, text

TABLE = """session,person,text,at
s1,zoë,"Tea, then ""café""
for two",2024-03-14T09:30:00Z
s1,zoë,Bye,2024-04-02T18:00:00Z
"""
EXPECTED = [
    ("s1", "zoë", 'Tea, then "café"\nfor two', datetime(2024, 3, 14, 9, 30, tzinfo=UTC)),
    ("s1", "zoë", "Bye", datetime(2024, 4, 2, 18, tzinfo=UTC)),
]
ROWS = [{"session": s, "person": p, "text": t, "at": at.isoformat()} for s, p, t, at in EXPECTED]
LINES = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in ROWS)
BARE = [{name: row[name] for name in ("person", "text", "at")} for row in ROWS]


def separated(separator):
    return TABLE.replace(", ", "\0").replace(",", separator).replace("\0", ", ")


def dated(first, second):
    return TABLE.replace("2024-03-14T09:30:00Z", first).replace("2024-04-02T18:00:00Z", second)


def apart(first, second, header=",date,time"):
    return dated(first, second).replace(",at", header)


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name.replace("_", ".")), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


SAME = {
    "clean table": TABLE,
    "byte-order mark": TABLE.encode("utf-8-sig"),
    "UTF-16": separated("\t").encode("utf-16"),
    "UTF-16 with no mark": TABLE.encode("utf-16-be"),
    "Windows-1252": TABLE.encode("cp1252"),
    "UTF-32": TABLE.encode("utf-32"),
    "UTF-16 with no mark, low byte first": TABLE.encode("utf-16-le"),
    "Windows-1252 after much ASCII": ("\n".join(["-" * 2**16] * 17) + "\n" + TABLE).encode(
        "cp1252"
    ),
    "CRLF": TABLE.replace("\n", "\r\n"),
    "CR": TABLE.replace("\n", "\r"),
    "semicolons": separated(";"),
    "Excel's separator line": "sep=;\n" + separated(";"),
    "spaces after commas": separated(", "),
    "header case": TABLE.replace("session,person,text,at", "Session ID,PERSON ,Message,Sent At"),
    "blank rows": TABLE.replace("\ns1", "\n\n,,,\n  \ns1"),
    "a title": "Message\nExported by,Ana\n\n" + TABLE,
    "a title in brackets": "[Chat export]\n" + TABLE,
    "a repeated header": TABLE + "session,person,text,at\n",
    "decomposed accents in an id": TABLE.replace("zoë,Bye", "zoe\u0308,Bye"),
    "month first": dated("3/14/2024 9:30 AM", "4/2/2024 6:00 PM"),
    "day first": dated("14/03/24 09:30", "02/04/24 18:00"),
    "dots": dated("14.03.2024 09:30:00", "2.4.2024 18:00:00"),
    "slashes after the year": dated("2024/03/14 09:30", "2024/4/2 18:00"),
    "month names": dated('"March 14, 2024 9:30 am"', '"Tue, 02 Apr 2024 20:00:00 +0200"'),
    "a zone's name": dated("2024-03-14 09:30:00 UTC", "2024-04-02 14:00:00 EDT"),
    "epoch": dated("1710408600", "1712080800000"),
    "spreadsheet days": dated("45365.3958333333", "45384.75"),
    "date and time apart": apart("2024-03-14,09:30", "2024-04-02,18:00"),
    "a date at midnight beside the time": apart(
        "2024-03-14 00:00:00,9:30", "2024-04-02 0:00,18:00"
    ),
    "a whole time beside the date": apart("Thursday,2024-03-14 09:30", "2024-04-02,1712080800"),
    "a whole date beside the time": apart("2024-03-14 09:30,09:30", "2024-04-02T18:00Z,18:00"),
    "a timestamp with no day": apart("14.3.2024,09:30", "2.4.2024,6:00 PM", ",date,timestamp"),
    "dots in the time": dated("14.3.2024 9.30.00", "2024-04-02 18.00.00"),
    "a dot before the minutes": dated("14.03.2024 9.30", "2024-04-02 18.00"),
    "a dot in a time of its own": apart("14 March 2024,09.30", "2.4.2024,6.00 pm"),
    "an offset beside an ambiguous zone": dated(
        "2024-03-14 15:00:00 +0530 IST", "Wed Apr 03 2024 02:00:00 GMT+0800 (CST)"
    ),
    "Java's zones": dated("2024-03-14T10:30+01:00[Europe/Paris]", "2024-04-02T18:00+00:00[UTC]"),
    "clean lines": LINES,
    "UTF-16 lines": LINES.replace("\n", "\r\n").encode("utf-16"),
    "a fence": f"```json\n{LINES}```\n",
    "commas after lines": LINES.replace("}\n", "},\n"),
    "an array": json.dumps(ROWS),
    "an indented array": json.dumps(ROWS, indent=2).encode("utf-16"),
    "a comment above an array": "// Exported today\n" + json.dumps(ROWS, indent=2),
    "an array with a last comma": f"[\n{LINES.replace('}', '},')}]\n",
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "a request's body": json.dumps({"session": "s1", "messages": BARE}),
    "an indented body": json.dumps({"messages": BARE, "session": "s1"}, indent=2),
    "a list of conversations": json.dumps([{"id": "s1", "messages": BARE}]),
    "another name for the list": json.dumps({"Chat History": BARE, "uuid": "s1"}, indent=2),
    "a status beside the list": json.dumps({"message": "OK", "data": ROWS}),
    "a preview beside the list": json.dumps([{"id": "s1", "text": "Tea", "messages": BARE}]),
    "indented messages with lists": "".join(json.dumps(r | {"data": [{}]}, indent=2) for r in ROWS),
    "an array, then an object": json.dumps(ROWS[:1]) + json.dumps({"rows": ROWS[1:]}),
    "a line break left raw in an array": json.dumps(ROWS).replace("\\n", "\n"),
    "gzip": gzip.compress(LINES.encode(), mtime=0),
    "zip": zipped(history_csv=TABLE, photo_png="\0"),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_gives_the_same_messages(run, stored, name):
    assert "Skipped: 0." in run(SAME[name]).out
    assert stored("session", "person", "text", "at") == EXPECTED
    assert "Added nothing" in run(TABLE).out


REFUSED = {
    "line 4.*--date-order": dated("01/01/2024", "02/04/2024"),
    "dates disagree": dated("14/03/2024", "04/22/2024"),
    "not UTF-8.*--encoding": "person,text\nana,Моя сестра живёт во Львове\n".encode("cp1251"),
    "not a text file": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1",
    "IST stands for several.*--time-zone": dated("2024-03-14 15:00 IST", "2024-04-02 23:30 IST"),
    "holds no JSON.*Take it out.*'inner.zip'": zipped(inner_zip=zipped(history_csv=TABLE)),
    "column named text.*'inner.zip'": zipped(inner_zip="", billing_csv="a,b\n1,2\n"),
    "column named text": "a,b\n1,2\n",
    "Two columns": "person,text,text\nana,a,b\n",
    "is empty": "",
    "item 1: Malformed JSON": json.dumps(ROWS)[:60],
    "item 2: Malformed JSON on line 11": json.dumps(ROWS, indent=2).replace('"Bye"', "Bye"),
    "nested too deeply": "[" * 100_000,
    "Cannot read": zipped(history_csv=TABLE)[:60],
    "Save it as CSV": zipped(**{"[Content_Types].xml": ""}).replace(b"Content.T", b"Content_T"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_for_certain_stores_nothing_and_says_why(run, stored, cause):
    with pytest.raises(CommandError, match=cause):
        run(REFUSED[cause])
    assert stored("text") == []


def test_options_settle_what_the_file_does_not(run, stored):
    table = "person;text;at\nana;Привет;02/04/2024 12:00\n".encode("cp1251")
    run(table, "--encoding", "cp1251", "--date-order", "dmy", "--time-zone", "Europe/Kyiv")
    assert stored("text", "at") == [("Привет", datetime(2024, 4, 2, 9, tzinfo=UTC))]


def test_a_file_that_is_not_unicode_says_how_it_was_read(run):
    assert "read as Windows-1252" in run(TABLE.encode("cp1252"), "--dry-run").out
    assert "Windows-1252" not in run(TABLE, "--dry-run").out


@pytest.mark.parametrize(("zone", "hour"), [("Asia/Kolkata", 16), ("Europe/Dublin", 20)])
def test_the_time_zone_says_what_an_ambiguous_name_means(run, stored, zone, hour):
    table = "person,text,at\nana,Hi,Sun Jul 14 21:30:00 IST 2024\n"
    with pytest.raises(CommandError, match="ambiguous"):
        run(table, "--time-zone", "America/New_York")
    run(table, "--time-zone", zone)
    assert stored("at")[0].hour == hour


def test_an_hour_with_a_fraction_is_not_guessed(run):
    assert "is not a date" in run(dated("2024-03-14 21.5", "2024-04-02 18:00")).err


@pytest.mark.parametrize(
    "texts",
    [
        ['"Never again', "I live in Oslo.", 'She said "never"'],
        ['"Never again', "I live in Oslo.", 'It is 12"'],
        ['"Fine" he said', '"Never again', "Bye"],
    ],
)
def test_quotation_marks_in_unquoted_tsv_do_not_join_peoples_rows(run, stored, texts):
    rows = list(zip(["ana", "ben", "cy"], texts, strict=True))
    run("person\ttext\tat\n" + "".join(f"{person}\t{text}\n" for person, text in rows))
    assert stored("person", "text") == rows


def test_a_quoted_cell_in_tsv_may_hold_tabs_and_lines(run, stored):
    run('person\ttext\nana\t"if x:\n\ty\nend"\n')
    assert stored("text") == ["if x:\n\ty\nend"]


def test_a_line_break_in_the_middle_column_of_tsv_makes_no_second_row(run, stored):
    run('person\ttext\tat\nana\t"Two\nlines"\t2024-03-14\n')
    assert stored("person", "text") == [("ana", "Two\nlines")]


def test_a_quoted_cell_in_csv_that_looks_like_rows_is_pointed_out(run):
    assert "lines 2-3: They were read as one row" in run('person,text\nana,"Hi\nben,Bye"\n').out


def test_an_archive_beside_the_history_is_named(run):
    assert "'older.zip'" in run(zipped(history_csv=TABLE, older_zip="")).out


def test_a_late_date_settles_the_order_of_earlier_ones(run, stored):
    run(dated("04/02/2024", "04/22/2024"))
    assert [(at.month, at.day) for at in stored("at")] == [(4, 2), (4, 22)]


def test_a_damaged_row_costs_only_itself(run, stored):
    printed = run("person,text\nzoë,one, two\nzoë,né\n".encode() + b'ana,\xff\nana,"open\n')
    assert stored("text") == ["né"]
    for cause in ("line 2: It has more cells", "line 4: It has bytes", "line 5: Its quotes"):
        assert cause in printed.err


def test_a_missing_file_is_one_line(run, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        run(tmp_path / "absent.csv")


@pytest.mark.parametrize("pack", [lambda data: zipped(history_jsonl=data), gzip.compress])
def test_an_archive_may_unpack_to_its_limit_and_no_further(run, stored, pack):
    full = LINES.encode().ljust(2**20)
    with pytest.raises(CommandError, match=r"over 1 MB.*--max-unpacked-mb"):
        run(pack(full + b" "), "--max-unpacked-mb", "1")
    run(pack(full), "--max-unpacked-mb", "1")
    assert len(stored("text")) == 2


@pytest.mark.parametrize("shape", ["{}\n", "[{}]"])
def test_a_record_without_end_is_refused(run, monkeypatch, shape):
    monkeypatch.setattr(text, "RECORD_LIMIT", 2**21)
    monkeypatch.setattr(json_scanner, "RECORD_LIMIT", 2**21)
    with pytest.raises(CommandError, match="for one record"):
        run(shape.format(json.dumps({"text": "x" * 2**22})))


def test_an_object_without_end_is_refused(run, monkeypatch):
    monkeypatch.setattr(json_scanner, "RECORD_LIMIT", 1000)
    with pytest.raises(CommandError, match="for one record"):
        run(json.dumps({str(number): ROWS[0] for number in range(100)}, indent=2))


def test_half_an_emoji_costs_only_itself(run, stored):
    run(json.dumps([{"person": "ana", "text": "cut \ud83d"}, {"person": "ana", "text": "\ude00!"}]))
    assert stored("text") == ["cut \ufffd", "\ufffd!"]
