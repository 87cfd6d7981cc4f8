import io
import random
import zipfile

from dsh_lifeline.core.capsule.archive import zip_entries

ENTRIES = {
    "empty": b"",
    "git/index.patch": b"+line\n" * 50_000,
    "git/working-tree.patch": random.Random(1).randbytes(300_000),
    "说明.md": b"text",
}


def test_entries_come_back_as_private_files_without_a_date():
    with zipfile.ZipFile(io.BytesIO(zip_entries(ENTRIES))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == ENTRIES
        kinds = {(i.date_time, i.create_system, i.external_attr >> 16) for i in archive.infolist()}
    assert kinds == {((1980, 1, 1, 0, 0, 0), 3, 0o100600)}


def test_shared_entry_is_not_mistaken_for_an_earlier_one():
    zip_entries(ENTRIES)
    later = zip_entries({**ENTRIES, "git/index.patch": b"-line\n" * 50_000})
    assert zipfile.ZipFile(io.BytesIO(later)).read("git/index.patch") == b"-line\n" * 50_000
