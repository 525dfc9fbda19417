import gzip
import io

import numpy as np
import polars as pl
import pytest

from analytics.units import mixed_units
from data.errors import InputError
from data.tables.features import Hints, read_feature_table

CLEAN = "cell,Length (µm),Rest (mV)\n007,12345.5,-56.125\nb,950,\nc,1200,-70.5\n"
VALUES = [[12345.5, -56.125], [950, np.nan], [1200, -70.5]]


def read(text, **hints):
    return read_feature_table("t.csv", text.encode() if isinstance(text, str) else text, Hints(**hints))


def workbook():
    saved = io.BytesIO()
    pl.read_csv(CLEAN.encode()).write_excel(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(gzip.compress(CLEAN.encode()), id="gzip"),
        pytest.param(workbook(), id="workbook"),
        pytest.param("cell;Length (µm);Rest (mV)\n007;12345,5;-56,125\nb;950;\nc;1200;-70,5", id="decimal commas"),
        pytest.param("cell;Length (µm);Rest (mV)\n007;12.345,5;-56,125\nb;950;NA\nc;1.200;-70,5", id="German"),
        pytest.param("cell\tLength (µm)\tRest (mV)\n007\t12,345.5\t-56.125\nb\t950\tn/a\nc\t1,200\t-70.5", id="commas"),
        pytest.param("cell;Length;Rest\n007;12 345,5 µm;−56,125 mV\nb;950 µm;–\nc;1 200 µm;−70,5 mV", id="typeset"),
        pytest.param("cell,Length,Rest\n,µm,[mV]\n007,1.23455E+4,-56.125\nb,+950,inf\nc,1200.,-70.5", id="units row"),
        pytest.param(",cell,L [µm],R [mV]\n0,007,12345.5,-56.125\n1,b,950,#DIV/0!\n2,c,1200,-70.5", id="pandas index"),
    ],
)
def test_a_table_as_people_save_it(text):
    table = read(text)
    assert table.ids["cell"].to_list() == ["007", "b", "c"]
    assert table.measures["unit"].to_list() == ["µm", "mV"]
    np.testing.assert_array_equal(table.values, VALUES)


def test_a_number_that_reads_both_ways_needs_a_sign_or_the_option():
    text = "cell;length\na;1,234\nb;950"
    with pytest.raises(InputError, match=r"row 2: '1,234' in 'length' could be 1234.0 or 1.234; give --decimal"):
        read(text)
    assert [read(text, decimal=mark).values[0, 0] for mark in ("point", "comma")] == [1234, 1.234]
    assert read("cell;length;sag\na;1,234;0,5").values[0, 0] == 1.234
    assert read("cell;length\na;1.234").values[0, 0] == 1.234


def test_every_bad_value_is_reported_at_once():
    with pytest.raises(InputError) as refusal:
        read("cell,x,y,z\na,1.5,3 mV,(4.5)\nb,2.5x,4 mV,(2)\n,3.5,0.005 V,1\nd,4.5,5 mV,<2")
    for problem in ("row 3: '2.5x' in 'x'", "row 4: there is no id", "row 4: '0.005 V'", "row 2: '(4.5)'", "'<2'"):
        assert problem in str(refusal.value)


def test_labels_are_attributes_and_remarks_are_no_value():
    text = "cell,depth,layer,type,batch\na,10,5,basket,1\nb,slice lost,2/3,Basket,2\nc,-999,6,basket,2\nd,30,5,,3"
    table = read(text, attributes=("batch",), missing=("-999.0",))
    np.testing.assert_array_equal(table.values, [[10], [np.nan], [np.nan], [30]])
    assert table.remarks.rows() == [("depth", 3, "slice lost")]
    labels = table.attributes.filter(cell="b").select("name", "value")
    assert labels.rows() == [("layer", "2/3"), ("type", "basket"), ("batch", "2")]


@pytest.mark.parametrize(
    ("text", "hints", "message"),
    [
        ("cell,type\na,basket", {}, "no column of numbers"),
        ("cell\na\nb", {}, "no column of numbers"),
        ("width,height\n1.5,2\n2.5,3", {}, "'width', holds measurements.*--id"),
        (CLEAN, {"id_column": "neuron"}, "no column 'neuron'"),
        (CLEAN, {"decimal": "comma"}, "'-70.5' in 'Rest .mV.' is not a number"),
    ],
)
def test_refusals_name_the_cause(text, hints, message):
    with pytest.raises(InputError, match=message):
        read(text, **hints)


@pytest.mark.parametrize("factor", [1000, 0.001])
@pytest.mark.parametrize("count", [1, 10, 90])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_thousandfold_group_is_found(factor, count, sign):
    resistance = sign * np.random.default_rng(0).lognormal(5, 0.6, 200)
    resistance[:count] *= factor
    resistance[-1] = np.nan
    assert mixed_units(resistance).rows.tolist() == list(range(count))


def test_wide_signed_and_two_peaked_measures_are_not_flagged():
    random = np.random.default_rng(0)
    for _ in range(50):
        two_peaks = random.lognormal(0, 0.3, 300) * random.choice([1, 50], 300)
        for values in (random.normal(size=300), random.exponential(size=300), random.lognormal(0, 2, 300), two_peaks):
            assert mixed_units(values) is None
