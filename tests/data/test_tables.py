import csv
import io
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs import InputError, LimitError, ProofsError
from proofs.cli import cells, tables
from proofs.cli.tables import read_table

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=200)
CLEAN = "a,b,label\n1.5,-2,yes\n0.25,1234.5,no\n3,4,yes\n5,6,no\n"
FEATURES = [[1.5, -2], [0.25, 1234.5], [3, 4], [5, 6]]
LABELS = ["yes", "no", "yes", "no"]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def read(folder, content, label="label", name="table.csv", **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    table = read_table(folder / name, label, **options)
    return table.features.tolist(), table.labels.tolist()


def saved(save, *arrays, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n\n,,\n"),
        CLEAN.replace("label", "label,"),
        CLEAN.replace(",", ",,"),
        CLEAN.replace("label", " Label "),
        CLEAN.replace("4,yes", "4,YES "),
        CLEAN.replace("-2", "−2").replace("1234.5", '"1,234.5"'),
        CLEAN.replace("1.5", '"1,5"').replace("0.25", '"0,25"').replace("1234.5", '"1234,5"'),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "My study, 2024\n\n" + CLEAN,
        "Sizes, label\n" + CLEAN,
        CLEAN.replace("a,b", "400,410"),
        EUROPEAN,
        "sep=;\nTitle;;\n" + EUROPEAN.replace("1234", "1.234"),
        EUROPEAN.replace("1234", "1\u202f234"),
    ],
)
def test_a_table_as_people_save_it_reads_like_the_clean_one(folder, text):
    assert read(folder, text) == (FEATURES, LABELS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("0.25", ""), "Line 3, column 'a', has a missing value"),
        (CLEAN.replace("0.25", "NaN"), "Line 3, column 'a', has a missing value"),
        (CLEAN.replace("-2", "tall"), "Line 2, column 'b', holds 'tall'"),
        (CLEAN.replace("-2", "1e999"), "not a finite number"),
        (CLEAN.replace("-2", "1_0"), "not a finite number"),
        (CLEAN.replace("-2", '"2,5"'), "decimal point"),
        (CLEAN.replace("4,yes", "4,"), "Line 4 has a missing label"),
        (CLEAN.replace("3,4", "3"), "Line 4 splits at ',' into 2"),
        (CLEAN.replace("3,4", "3,5,4"), "Line 4 splits at ',' into 4"),
        (CLEAN.replace("3,4", '"3,4'), "check the quotes"),
        (CLEAN.replace("a,b", ",b"), "--ignore 0"),
        (CLEAN.replace("a,b", "label,b"), "2 columns have that name"),
        (CLEAN.replace("label", "class"), "among 'a', 'b', 'class'"),
        (CLEAN.replace(",", " "), "one column"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("a;label\n1.234;x\n2;y\n", "--decimal"),
        ('a,label\n"1,234",x\n2,y\n', "--decimal"),
        ("a,label\n", "no rows"),
        ("\n", "empty"),
    ],
)
def test_what_cannot_be_read_for_sure_is_named(folder, content, message):
    with pytest.raises(InputError, match=message):
        read(folder, content)


MESSY = "id,full name,a,notes,label\n1,Al,1.5,,yes\n2,Bo,,,no\n3,Cy,2,late,no\n4,Di,3,,\n"


def test_every_text_column_is_named_at_once_and_incomplete_rows_are_left_out_on_request(folder):
    with pytest.raises(InputError, match=r"2 columns .* pass --ignore 'full name' --ignore notes\."):
        read(folder, MESSY)
    ignore = ["id,full name", "notes"]
    with pytest.raises(InputError, match=r"Line 3, column 'a', .* 2 rows .* --skip-incomplete"):
        read(folder, MESSY, ignore=ignore)
    table = read_table(folder / "table.csv", "label", ignore=ignore, skip_incomplete=True)
    assert (table.features.tolist(), table.labels.tolist()) == ([[1.5], [2]], ["yes", "no"])
    assert table.notes == ("Left out 2 incomplete rows, at lines 3, 5.",)
    with pytest.raises(InputError, match=r"all rows are incomplete: .* pass --ignore b\."):
        read(folder, "a,b,label\n1,,x\n2,,y\n", skip_incomplete=True)


def test_a_column_that_counts_the_rows_is_pointed_out(folder):
    read(folder, "id,time,a,label\n" + "".join(f"{3 * k},{k / 2},{k % 11},x\n" for k in range(12)))
    (note,) = read_table(folder / "table.csv", "label").notes
    assert "--ignore id " in note


def test_a_misspelt_column_is_offered_first(folder):
    with pytest.raises(InputError, match="among 'label', 'a', 'b'"):
        read(folder, CLEAN, "lable")
    assert read(folder, '"a,b",c,label\n1,2,x\n', ignore=["a,b"]) == ([[2]], ["x"])


def test_options_settle_what_is_ambiguous(folder):
    assert read(folder, "a;label\n1.234;x\n", decimal="comma")[0] == [[1234]]
    assert read(folder, "a;label\n1.234;x\n", decimal="point")[0] == [[1.234]]
    assert read(folder, ",name,a,label\n0,Al,TRUE,x\n", ignore=["0", "NAME"]) == ([[1]], ["x"])
    assert read(folder, CLEAN.partition("\n")[2], "-1", header=False) == (FEATURES, LABELS)
    assert read(folder, "0,1\n7,x\n", "1") == ([[7]], ["x"])


@pytest.mark.parametrize(("text", "label"), [("0,3,1\n2,4,0\n", "0"), (CLEAN, "no")])
def test_a_row_of_data_is_never_taken_for_the_header(folder, text, label):
    with pytest.raises(InputError, match="looks like data"):
        read(folder, text, label)


def test_spellings_of_a_label_merge_unless_they_are_the_two_classes(folder):
    assert read(folder, "a,label\n1,1\n1,0\n1,1.0\n")[1] == ["1", "0", "1"]
    assert read(folder, "a,label\n1,A\n1,a\n")[1] == ["A", "a"]


def test_two_classes_can_be_taken_from_many():
    table = tables.Table(np.arange(4)[:, None], np.array([3.0, 5.0, 8.0, 3.0]))
    assert table.of_classes(["3", "8"]).features.tolist() == [[0], [2], [3]]
    with pytest.raises(InputError, match="names '9'"):
        table.of_classes(["3", "9"])


def test_numpy_files(folder):
    matrix = np.column_stack([FEATURES, [1, 0, 1, 0]])
    records = np.rec.fromarrays([*np.transpose(FEATURES), np.array(LABELS, "S")], names="a,b,label")
    archive = saved(np.savez_compressed, X=FEATURES, label=LABELS, names=["a", "b"])
    assert read(folder, saved(np.save, matrix), "-1", "table.npy") == (FEATURES, [1, 0, 1, 0])
    assert read(folder, saved(np.save, records), name="table.npy") == (FEATURES, LABELS)
    assert read(folder, archive, name="table.NPZ", ignore=["names"]) == (FEATURES, LABELS)


def test_numbers_that_spell_the_end_of_an_archive_are_numbers(folder):
    pixels = np.frombuffer(b"PK\5\6" + bytes(range(1, 21)), np.uint8).reshape(4, 6)
    assert read(folder, saved(np.save, pixels), "-1", "table.npy")[0] == pixels[:, :-1].tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (saved(np.savez, X=np.array([{}, {}]), label=[0, 1]), "never unpickled"),
        (saved(np.savez, X=FEATURES, label=LABELS)[:-40], "damaged"),
        (saved(np.savez, X=FEATURES, y=LABELS), "one of 'X', 'y'"),
        (saved(np.savez, X=np.transpose(FEATURES), label=LABELS), "transpose"),
        (
            saved(np.savez, X=[[1, np.nan]], label=[0]),
            "'X' has a missing or infinite value in row 0, column 1",
        ),
        (saved(np.savez, X=LABELS, label=LABELS), "not real numbers"),
        (saved(np.save, np.zeros(3)), "rows and columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_numpy_files_are_named(folder, content, message):
    with pytest.raises(InputError, match=message):
        read(folder, content, name="table.npz")


def test_a_file_that_is_absent_or_too_large_is_refused(folder, monkeypatch):
    for name in ("absent.csv", "absent.npz"):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(folder / name, "label")
    monkeypatch.setattr(tables, "MAX_ARRAY_BYTES", 10_000)
    monkeypatch.setattr(tables, "MAX_TEXT_BYTES", 10)
    for name, content in [("a.npz", saved(np.savez_compressed, X=np.zeros(10_000))), ("a.csv", CLEAN)]:
        with pytest.raises(LimitError):
            read(folder, content, name=name)


@SEEDED
@given(
    rows=st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), max_size=5),
    delimiter=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "\ufeff", "A title; of sorts, too\n\n"]),
    label=st.sampled_from(["x", "a, b", 'say "no"', "é;|"]),
)
def test_any_dialect_round_trips(folder, rows, delimiter, mark, ending, quoting, title, label):
    rows = [*map(list, rows), [0.5, 1.0]]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerow(["a", "label", "b"])
    writer.writerows([repr(a).replace(".", mark), label, repr(b).replace(".", mark)] for a, b in rows)
    assert read(folder, title + file.getvalue()) == (rows, [label] * len(rows))


@SEEDED
@given(data=st.data(), kind=st.sampled_from(["csv", "npy", "npz"]), header=st.booleans())
def test_a_damaged_file_gives_finite_numbers_or_a_clear_error(folder, data, kind, header):
    files = {
        "csv": EUROPEAN.encode(),
        "npy": saved(np.save, np.array(FEATURES)),
        "npz": saved(np.savez_compressed, X=FEATURES, label=LABELS),
    }
    content = bytearray(files[kind])
    place = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(max_size=3) | st.text('\n\t ";,.1e(', max_size=4).map(str.encode))
    content[place : place + data.draw(st.sampled_from([0, len(patch), len(content)]))] = patch
    try:
        features, labels = read(folder, content, "label" if header else "-1", f"table.{kind}", header=header)
    except ProofsError as error:
        assert str(error).endswith(".")
    else:
        assert np.isfinite(features).all() and len(features) == len(labels)


@pytest.mark.parametrize(
    "text", [CLEAN, EUROPEAN, "Title\n\n" + CLEAN.replace("yes", '"yes, sure"') + ",,\n"]
)
def test_plain_numbers_are_read_by_numpy(folder, monkeypatch, text):
    monkeypatch.delattr(cells, "_cell_by_cell")
    assert read(folder, text)[0] == FEATURES


@SEEDED
@given(data=st.data(), text=st.sampled_from([CLEAN, EUROPEAN, CLEAN.replace("yes", '"y,s"')]))
def test_numpy_and_the_reader_of_single_cells_agree(folder, data, text):
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.integers(10, len(text)))
        text = text[:place] + data.draw(st.text('\n\t ";,.1e_#-', min_size=1, max_size=2)) + text[place:]
    ignore = data.draw(st.sampled_from([[], ["a"]]))

    def outcome():
        try:
            return read(folder, text, ignore=ignore)
        except InputError as error:
            return str(error)

    quick = outcome()
    with mock.patch.object(cells, "plain_rows", return_value=None):
        assert quick == outcome()
