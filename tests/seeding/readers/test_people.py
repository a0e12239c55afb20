import pytest

from seeding.errors import InputError
from seeding.readers.roles.people import Person, read_people


def test_rows_that_cannot_be_people_are_named(write):
    text = (
        "E-mail;User ID;Name\nAnn@Example.org;;Ann\nnot an address;2;Bo\n"
        "ann@example.ORG;007;\ncy@example.org;007;Cy\nDi Lee <di@example.org>;;\n"
    )
    listed = read_people(write("people.csv", text))
    assert listed.people == [
        Person("ann@example.org", "007", "Ann"),
        Person("di@example.org", "", "Di Lee"),
    ]
    assert listed.notes == [
        "people.csv, line 3: left out (invalid address).",
        "people.csv, line 4: left out (repeated address).",
        "people.csv, line 5: left out (member id already given to another address).",
    ]
    assert listed.skipped.total() == 3


@pytest.mark.parametrize("end", ["\n", "\r\n\r\n", ",\n", ";\n"])
def test_a_bare_list_needs_no_header(write, end):
    listed = read_people(write("people.txt", f"\ufeffann@example.org{end}bo@example.org{end}"))
    assert listed.people == [Person("ann@example.org"), Person("bo@example.org")]
    assert not listed.skipped


def test_columns_can_be_named(write):
    path = write("people.csv", "contact,login\nann@example.org,7\n")
    assert read_people(path, {"email": "contact", "member": "login"}).people == [
        Person("ann@example.org", "7")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("email\n", "no rows"),
        ("email\nann\nann@@example.org\n", "line 2.*not an address"),
        ("ann@example.org,7\n", "no column for email"),
    ],
)
def test_no_usable_rows_is_an_error(write, text, message):
    with pytest.raises(InputError, match=message):
        read_people(write("people.csv", text))
