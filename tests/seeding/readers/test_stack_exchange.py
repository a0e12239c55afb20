from xml.sax.saxutils import quoteattr

import pytest

from seeding.errors import InputError
from seeding.readers.dataset import read_dataset
from seeding.readers.layouts import stack_exchange
from seeding.readers.preview import preview_dataset

BODY = "<p>It <em>squeak</em>s &amp; rubs.</p><p>Is 3 &lt; 4?<br/><code>&lt;b&gt;</code></p>"


def row(**attributes):
    return f"<row {' '.join(f'{name}={quoteattr(str(v))}' for name, v in attributes.items())} />\n"


def dump(tags="<tyres><c#>"):
    asked = {"PostTypeId": 1, "CreationDate": "2020-03-04T05:06:07.890"}
    return (
        '\ufeff<?xml version="1.0" encoding="utf-8"?>\n<posts>\n'
        + row(Id=1, OwnerUserId=7, Title="Hub, The (1999)", Body=BODY, Tags=tags, **asked)
        + row(Id=2, PostTypeId=2, OwnerUserId=8, Body="<p>Oil it.</p>")
        + row(Id=3, Title="Why <b>?", Tags=tags.replace("tyres", "oil"), ViewCount=40, **asked)
        + "</posts>"
    )


@pytest.mark.parametrize("tags", ["<tyres><c#>", "|tyres|c#|"])
def test_a_question_is_tagged_by_its_owner_in_the_order_typed(write, tags):
    corpus = read_dataset(write("Posts.xml", dump(tags))).corpus

    log = corpus.folksonomy.to_frame()
    assert log[["member", "item", "tag"]].to_numpy().tolist() == [
        ["7", "1", "tyres"],
        ["7", "1", "c#"],
        ["", "3", "oil"],
        ["", "3", "c#"],
    ]
    assert set(log["time"].astype(str)) == {"2020-03-04 05:06:07"}
    assert corpus.noun == "question"
    assert corpus.items[["title", "synopsis", "popularity"]].to_numpy().tolist() == [
        ["Hub, The (1999)", "It squeaks & rubs. Is 3 < 4? <b>", 0],
        ["Why <b>?", "", 40],
    ]


def test_a_dump_is_found_however_it_is_packed_and_read_in_blocks(
    write, folder, archive, monkeypatch
):
    monkeypatch.setattr(stack_exchange, "BLOCK_BYTES", 7)
    for source in (
        write("bikes (1).xml", dump()),
        folder({"Posts.xml": dump(), "Tags.xml": "<tags/>"}),
        archive({"README.txt": "", "site/Posts.xml": dump(), "site/Users.xml": "<users/>"}),
    ):
        assert preview_dataset(source).noun == "question"
        assert len(read_dataset(source).corpus.folksonomy) == 4


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("Posts.xml", dump()[:-30], "line 5: the XML is damaged or incomplete"),
        ("Posts.xml", '<!DOCTYPE p [<!ENTITY a "aa">]><posts>&a;</posts>', "has no DOCTYPE"),
        ("Posts.xml", '<?xml version="1.0" encoding="odd"?><posts/>', "damaged"),
        ("Posts.xml", "<posts/>", "holds no questions"),
        ("Posts.xml", dump().replace("2020-03", "2020-33"), "line 3: time"),
        ("Tags.xml", "<tags/>", "Give the dump's Posts.xml"),
        ("bikes.stackexchange.com.7z", b"7z\xbc\xaf\x27\x1c", "Unpack it"),
    ],
    ids=["cut", "entity", "encoding", "empty", "time", "tags", "7z"],
)
def test_refusals(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_dataset(write(name, content))


def test_an_endless_row_is_refused(write, monkeypatch):
    monkeypatch.setattr(stack_exchange, "ROW_BYTES", 2**20)
    with pytest.raises(InputError, match="a row of over 1 MiB"):
        read_dataset(write("Posts.xml", '<posts><row Body="' + "x" * 2**21))
