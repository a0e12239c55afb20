import io
import json
import subprocess
import sys
import tarfile
import zipfile
import zlib

import pytest
import xlsxwriter

from experiment.catalogue.photos.unpacking import entries_of
from seeding.errors import InputError
from seeding.readers import limits
from seeding.readers.dataset import read_dataset
from seeding.readers.roles.applications import read_applications
from seeding.structured.wordnet import compile_wordnet

CAPPED = """
import json, resource, sys
from pathlib import Path
from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.structured.wordnet import compile_wordnet

taken = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (taken + 2**29, taken + 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in map(Path, sys.argv[1:]):
    try:
        (compile_wordnet if path.name.startswith("wordnet") else read_dataset)(path)
    except InputError as error:
        print(json.dumps([path.name, str(error)]))
"""
ZEROS = bytes(limits.MIB)


def zip_bomb(path, member, method=zipfile.ZIP_DEFLATED, mebibytes=65):
    with zipfile.ZipFile(path, "w", method) as packed, packed.open(member, "w") as file:
        for _ in range(mebibytes):
            file.write(ZEROS)


def gzip_bomb(path, start=b""):
    """A gibibyte. Gzip files may be joined end to end."""
    path.write_bytes(zlib.compress(start, wbits=31) + zlib.compress(ZEROS, wbits=31) * 1024)


def tar_bomb(path, kind):
    member = tarfile.TarInfo("readme")
    member.size, member.type = limits.GIB, kind
    gzip_bomb(path, member.tobuf())


def far_cell(path, cell):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["item", "tag"])
        sheet.write(cell, "stray")


def sparse(path, size):
    with path.open("wb") as file:
        file.write(b"item,tag\n")
        file.truncate(size)


BOMBS = {
    "log.zip": (zip_bomb, ["log.csv"], "200 times its size"),
    "bzip2.zip": (zip_bomb, ["log.csv", zipfile.ZIP_BZIP2, 1], "unusual compression"),
    "log.xlsx": (zip_bomb, ["xl/workbook.xml"], "200 times its size"),
    "log.csv.gz": (gzip_bomb, [], "only zip archives"),
    "wordnet.tar.gz": (tar_bomb, [tarfile.REGTYPE], "over 200 MiB"),
    "wordnet-name.tar.gz": (tar_bomb, [tarfile.GNUTYPE_LONGNAME], "over 200 MiB"),
    "corner.xlsx": (far_cell, ["XFD1048576"], "stray cell"),
    "wide.xlsx": (far_cell, ["XFD2"], "stray cell"),
    "endless.csv": (sparse, [3 * limits.GIB], "line of over 4 MiB"),
    "huge.csv": (sparse, [5 * limits.GIB], "the limit is 4 GiB"),
    "columns.csv": (lambda path: path.write_text("item,tag" + "," * 10**6), [], "5,000 columns"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a memory cap")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    for name, (make, arguments, _) in BOMBS.items():
        make(tmp_path / name, *arguments)
    command = [sys.executable, "-c", CAPPED, *(tmp_path / name for name in BOMBS)]
    run = subprocess.run(command, capture_output=True, text=True)
    assert not run.returncode, run.stderr
    refusals = dict(map(json.loads, run.stdout.splitlines()))
    for name, (*_, cause) in BOMBS.items():
        assert cause in refusals[name]


def test_photos_are_held_to_the_same_rules(tmp_path):
    zip_bomb(tmp_path / "photos.zip", "a.png", zipfile.ZIP_BZIP2, 1)
    with pytest.raises(InputError, match="unusual compression"), entries_of(tmp_path):
        pass


def test_an_item_may_have_many_tags_but_not_any_number(write):
    def listing(count):
        return write("log.csv", "item,tags\n1," + "|".join(f"t{n}" for n in range(count)))

    assert len(read_applications(listing(30_000))) == 30_000
    with pytest.raises(InputError, match="item '1' 100,001 different tags"):
        read_applications(listing(limits.TAGS_ON_AN_ITEM + 1))


@pytest.mark.parametrize("way", ["{}/applications.csv", "../../../../..{}/applications.csv"])
def test_a_zip_writes_nothing_where_its_names_point(archive, tmp_path, way):
    packed = archive({way.format(tmp_path): "item,tag\n1,a\n"})
    assert read_dataset(packed).corpus.folksonomy.tags == ["a"]
    assert list(tmp_path.iterdir()) == [packed]


def test_a_link_in_a_zip_is_not_followed(log, tmp_path):
    link = zipfile.ZipInfo("applications.csv")
    link.create_system, link.external_attr = 3, 0o120777 << 16
    with zipfile.ZipFile(tmp_path / "link.zip", "w") as packed:
        packed.writestr(link, str(log))
    with pytest.raises(InputError, match="no column for item"):
        read_dataset(tmp_path / "link.zip")


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE])
def test_links_and_devices_in_a_tar_are_passed_over(log, tmp_path, kind):
    member = tarfile.TarInfo(f"{tmp_path}/data.noun")
    member.type, member.linkname = kind, str(log)
    with tarfile.open(tmp_path / "wordnet.tar", "w") as packed:
        packed.addfile(member)
    with pytest.raises(InputError, match=r"lacks WordNet's data\.noun"):
        compile_wordnet(tmp_path / "wordnet.tar")
    assert not (tmp_path / "data.noun").exists()


def test_a_workbook_expands_no_entity(archive):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["item", "tag"])
        sheet.write_row("A2", [1, "HERE"])
    with zipfile.ZipFile(saved) as plain:
        parts = {name: plain.read(name).decode() for name in plain.namelist()}
    strings = parts["xl/sharedStrings.xml"].replace("HERE", "&e;")
    declared = strings.replace("<sst", '<!DOCTYPE sst [<!ENTITY e "expanded">]><sst')
    with pytest.raises(InputError, match="damaged"):
        read_applications(archive(parts | {"xl/sharedStrings.xml": declared}, "log.xlsx"))
