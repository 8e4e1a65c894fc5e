import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from icu_models.cli.main import main
from icu_models.readers.read import read
from icu_models.readers.sources import catalogue, fetch

RECORD = b"HR|O2Sat|Temp|ICULOS\n80|97|37|1\n"
TRAINING = "challenge-2019/1.0.0/training/"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.requested.append(url.path)
        page = parse_qs(url.query).get("continuation-token", [""])[0]
        body = self.server.files.get(url.path + page)
        self.send_response(404 if body is None else 200)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def site(monkeypatch):
    """A loopback server in place of every host."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.files, server.requested = {}, []
        for host in ("PHYSIONET", "PHYSIONET_BUCKET", "YAIB"):
            monkeypatch.setattr(catalogue, host, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(fetch, "RETRIES", 0)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def publish(site, project, files):
    site.files |= {f"/{project}/{path}": data for path, data in files.items()}
    sums = "".join(f"{sha256(data)} {path}\n" for path, data in files.items())
    site.files[f"/{project}/SHA256SUMS.txt"] = sums.encode()


def listing(paths, next_page=""):
    tag = hashlib.md5(RECORD).hexdigest()
    keys = "".join(
        f"<Contents><Key>{TRAINING}{path}</Key><ETag>&quot;{tag}&quot;</ETag></Contents>"
        for path in paths
    )
    more = f"<NextContinuationToken>{next_page}</NextContinuationToken>" if next_page else ""
    namespace = "http://s3.amazonaws.com/doc/2006-03-01/"
    return f'<ListBucketResult xmlns="{namespace}">{keys}{more}</ListBucketResult>'.encode()


def files_in(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


@pytest.fixture
def records(site):
    paths = ["training_setA/p000001.psv", "training_setB/p100001.psv"]
    site.files |= {f"/{TRAINING}{path}": RECORD for path in paths}
    site.files["/"] = listing([paths[0], "index.html", "../../outside.psv"], next_page="a+b/=")
    site.files["/a+b/="] = listing(paths[1:])
    return paths


def test_every_page_of_records_is_fetched_into_data(records, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["fetch", "challenge-2019"]) == 0
    assert files_in(tmp_path) == [f"data/challenge-2019/{path}" for path in records]
    assert read(tmp_path / "data" / "challenge-2019").stays["hospital"].tolist() == ["A", "B"]
    assert "Licence: Creative Commons Attribution 4.0" in capsys.readouterr().err


def test_a_second_run_fetches_only_what_is_damaged(site, records, tmp_path):
    main(["fetch", "challenge-2019", "--out", str(tmp_path)])
    damaged = tmp_path / "challenge-2019" / records[1]
    damaged.write_bytes(b"HR|")
    site.requested.clear()
    assert main(["fetch", "challenge-2019", "--out", str(tmp_path)]) == 0
    assert [path for path in site.requested if path != "/"] == [f"/{TRAINING}{records[1]}"]
    assert damaged.read_bytes() == RECORD


def test_a_file_that_fails_its_checksum_is_not_kept(site, tmp_path, capsys):
    site.files |= {f"/challenge-2012/1.0.0/{name}": b"other" for name in catalogue.CHALLENGE_2012}
    assert main(["fetch", "challenge-2012", "--out", str(tmp_path)]) == 1
    assert "set-a.tar.gz does not match its checksum" in capsys.readouterr().err
    assert files_in(tmp_path) == []


def test_a_server_error_is_named(tmp_path, capsys):
    assert main(["fetch", "mimic-iv-demo", "--out", str(tmp_path)]) == 1
    assert "could not be downloaded (404" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "project"),
    [
        ("eicu-demo", "eicu-crd-demo/2.0.1"),
        ("mimic-iii-demo", "mimiciii-demo/1.4"),
        ("mimic-iv-demo", "mimic-iv-demo/2.2"),
    ],
)
def test_a_demo_arrives_with_every_table_that_is_read(site, shared, tmp_path, name, project):
    folder = shared / "data" / name
    published = {path: (folder / path).read_bytes() for path in files_in(folder)}
    if name == "eicu-demo":
        extra = shared / "data" / "eicu-demo-extra"
        published |= {path: (extra / path).read_bytes() for path in files_in(extra)}
    publish(site, project, published | {"lab.csv.gz": b"not what the models were trained on"})
    for file, (commit, _) in catalogue.EICU_HOURLY.items():
        hourly = shared / "data" / "eicu-demo" / "hourly" / file
        site.files[f"/{commit}/demo_data/los/eicu_demo/{file}"] = hourly.read_bytes()
    assert main(["fetch", name, "--out", str(tmp_path)]) == 0
    unread = {"hospital", "respiratorycare", "d_items", "d_labitems"}
    expected = [p for p in published if p.split("/")[-1].split(".")[0].lower() not in unread]
    assert files_in(tmp_path / name) == sorted(expected)
