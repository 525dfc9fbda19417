"""Downloads, against a stand-in on loopback that answers as NeuroMorpho.Org's API reference says."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from data import neuromorpho
from data.tables.reading import read_table
from tests.browser import free_port

NEURONS = [
    {
        "neuron_id": number,
        "neuron_name": f"n {number}",
        "archive": "Some Lab",
        "species": "rat",
        "cell_type": ["interneuron", "basket" if number % 2 else "Martinotti"],
        "strain": None,
        "reference_doi": ["10.0000/example"],
    }
    for number in range(1, 6)
]


class StandIn(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, url):
        if url.path == "/api/neuron/select":
            query = parse_qs(url.query)
            found = self.server.neurons
            for field, value in (term.split(":", 1) for term in query["q"] + query.get("fq", [])):
                if " " in value and not value.startswith('"'):
                    return 400, b"{}"
                found = [neuron for neuron in found if value.strip('"') in neuron[field]]
            page, size = int(query["page"][0]), int(query["size"][0])
            paging = {"size": size, "totalElements": len(found), "totalPages": -(-len(found) // size), "number": page}
            reply = {"_embedded": {"neuronResources": found[page * size :][:size]}, "page": paging}
            return (200, json.dumps(reply).encode()) if found else (404, b"{}")
        if url.path.startswith("/tables/"):
            return 200, (self.server.tables / url.path.removeprefix("/tables/")).read_bytes()
        _, root, archive, version, _ = unquote(url.path).split("/")
        assert (root, archive, version) == ("dableFiles", archive.lower(), "CNG version")
        length = 100 + len(self.server.asked)
        return 200, f"1 1 0 0 0 5 -1\n2 2 0 5 0 1 1\n3 2 0 {length} 0 1 2\n".encode()

    def do_GET(self):
        self.server.asked.append(unquote(self.path))
        faults = [reply for part, reply in self.server.faults.items() if part in unquote(self.path)]
        status, body = faults[0] if faults else self.answer(urlsplit(self.path))
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + 50 * (body == b"cut short")))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def site(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked, server.faults, server.neurons = [], {}, NEURONS
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("PETILLA_NEUROMORPHO_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("PETILLA_GARDENER_URL", f"http://127.0.0.1:{server.server_port}/tables")
        monkeypatch.setenv("PETILLA_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(neuromorpho, "PAGE_SIZE", 2)
        yield server
        server.shutdown()


@pytest.fixture
def study(tmp_path):
    return tmp_path / "s.duckdb"


def test_a_search_is_paged_and_brings_metadata_and_citations(cli, site, study):
    files = cli.table("import", "neuromorpho", study, "--archive", "Some Lab", "--cell-type", "basket")
    assert files["cell"].to_list() == ["n 1", "n 3", "n 5"]
    assert cli.sql(study, "select distinct value from cell_attributes where name = 'cell_type'") == [
        ("interneuron; basket",)
    ]
    credits = " ".join(citation for (citation,) in cli.sql(study, "from data_credits"))
    assert "RRID:SCR_002145" in credits and "Tecuatl" in credits and "doi:10.0000/example" in credits


@pytest.mark.parametrize("fault", [(500, b""), (200, b"cut short")], ids=["error", "cut short"])
def test_a_failed_download_resumes(cli, site, study, fault):
    site.faults["n 4.CNG"] = fault
    assert "resumes" in cli.refusal("import", "neuromorpho", study, "--species", "rat")
    site.faults.clear()
    site.asked.clear()
    assert cli.table("import", "neuromorpho", study, "--species", "rat").height == 5
    assert [path.split("/")[-1] for path in site.asked if "dableFiles" in path] == ["n 4.CNG.swc", "n 5.CNG.swc"]


def test_a_missing_file_or_an_error_page_is_refused_alone(cli, site, study):
    site.faults |= {"n 1.CNG": (404, b""), "n 2.CNG": (200, b"<html>Sorry</html>")}
    files = cli.table("import", "neuromorpho", study, "--species", "rat", "--limit", 3)
    assert files.filter(status="refused")["cell"].to_list() == ["n 1", "n 2"]
    assert cli.sql(study, "from cells") == [("n 3",)]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((404, b"{}"), "has no cell with species 'rat'"),
        ((200, b'{"page": {"totalElements": 0, "totalPages": 0}}'), "has no cell with"),
        ((200, b'{"page": {"totalElements": 9, "totalPages": 5}}'), "incomplete list"),
        ((200, b"<html>Down for maintenance</html>"), "not with data"),
        ((400, b"{}"), "Check the search terms"),
    ],
)
def test_an_empty_or_faulty_reply_is_explained(cli, site, study, reply, message):
    site.faults["select"] = reply
    assert message in cli.refusal("import", "neuromorpho", study, "--species", "rat")
    assert not study.exists()


def test_offline_both_fail_clearly_and_create_nothing(cli, site, study, monkeypatch):
    for variable in ("PETILLA_NEUROMORPHO_URL", "PETILLA_GARDENER_URL"):
        monkeypatch.setenv(variable, f"http://127.0.0.1:{free_port()}")
    assert "cannot be reached" in cli.refusal("import", "neuromorpho", study, "--species", "rat")
    assert "cannot be reached" in cli.refusal("example", "gardener", study)
    assert not study.exists()


def test_the_gardener_example_checks_its_tables_and_fetches_all_241_cells(cli, site, study, real_data):
    site.tables, site.faults["metadata"] = real_data / "gardener", (200, b"neuron\n1\n")
    assert "its hash differs" in cli.refusal("example", "gardener", study)
    site.faults.clear()
    table = read_table("metadata.csv", (site.tables / "metadata.csv").read_bytes()).frame
    without_archive = table.filter(table["archive"].is_null())["neuromorpho.name"].drop_nulls()
    site.neurons = [{"neuron_name": name, "archive": "Some Lab"} for name in without_archive]
    outcome = cli("example", "gardener", study, "--no-analyse", "--jobs", 1)
    assert outcome.status == 0 and "Mihaljević" in outcome.messages and "RRID:SCR_002145" in outcome.messages
    assert "/dableFiles/markram/CNG version/C010600A2.CNG.swc" in site.asked
    assert cli.sql(study, "select (select count(*) from cells), count(*) from reconstructions") == [(320, 241)]
