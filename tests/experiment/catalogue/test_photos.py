import io
import struct
import zlib

import numpy as np
import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import ExifTags, Image

from experiment.catalogue import photo_files, store
from experiment.catalogue.models import Dataset
from experiment.catalogue.photos import limits
from experiment.catalogue.photos.decoding import decode
from experiment.community import freezing
from experiment.community.membership import sign_in_links
from experiment.community.models import Application, Site
from experiment.jobs.models import Job
from experiment.project.templatetags.tabs import TABS
from experiment.studies import pages, withdrawal
from experiment.studies.lifecycle import create_study
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from tests.jobs import run_due
from tests.photos import picture, zipped

START = "/admin/catalogue/dataset/add/?photos"


@pytest.fixture(autouse=True)
def _own_media(settings, tmp_path):
    settings.TAGSEED_HOME = tmp_path


def upload(client, url, files, **fields):
    photos = [SimpleUploadedFile(name, content) for name, content in files.items()]
    response = client.post(url, {"photos": photos, **fields})
    run_due()
    return client.get(response.url).text


@pytest.fixture
def album(admin_client):
    files = {"Lake_at dusk.JPG": picture("navy"), "field.png": picture("green", kind="PNG")}
    upload(admin_client, START, files, name="album")
    return Dataset.named("album")


def switch_on(client, dataset):
    client.post(page_url(dataset, "site"), {"save": 1, "enabled": 1, "title": "A", "slug": "a"})
    run_due()
    return Site.objects.get(dataset=dataset)


def opened(content, size="large"):
    return Image.open(io.BytesIO(decode(content).jpegs[size]))


def png_claiming(width, height):
    content = picture(kind="PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def test_a_photo_is_turned_upright_scaled_and_stripped():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "secret"}
    content = picture("black", (2000, 1000), exif=exif, comment="secret", xmp=b"secret")

    large = opened(content)
    assert (large.size, opened(content, "small").size) == ((800, 1600), (320, 640))
    assert (large.getpixel((400, 10)), large.getpixel((400, 1590))) == ((255,) * 3, (0,) * 3)
    assert content.count(b"secret") == 3
    assert not any(b"secret" in jpeg for jpeg in decode(content).jpegs.values())


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "shown"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("LA", (0, 0), "PNG", (255, 255, 255)),
        ("I;16", 128 * 257, "PNG", (128, 128, 128)),
        ("CMYK", (255, 0, 0, 0), "JPEG", (0, 255, 255)),
        ("RGB", "red", "GIF", (255, 0, 0)),
        ("RGB", "blue", "WEBP", (0, 0, 255)),
    ],
)
def test_every_kind_of_image_keeps_its_colour(mode, colour, kind, shown):
    Image.new(mode, (9, 9), colour).save(out := io.BytesIO(), kind)
    assert np.allclose(opened(out.getvalue()).getpixel((4, 4)), shown, atol=3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a JPEG"),
        (picture(kind="TIFF"), "not a JPEG"),
        (picture(size=(400, 400))[:-900], "damaged"),
        *((png_claiming(side, side), "megapixels") for side in (9_000, 10_000, 100_000)),
    ],
    ids=range(6),
)
def test_a_bad_image_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        decode(content)


def test_bad_files_are_named_and_repeats_are_one(admin_client, album, monkeypatch):
    monkeypatch.setattr(limits, "MEGABYTES", 1)
    inside = {
        "trip/Café.webp": picture("red", kind="WEBP"),
        "trip/copy.jpg": picture("navy", comment="other metadata"),
        "trip/huge.jpg": bytes(2**21),
        "__MACOSX/trip/._Café.webp": b"litter",
    }
    files = {"trip.zip": zipped(inside), "cut.zip": b"PK", "empty.jpg": b""}
    page = upload(admin_client, page_url(album, "photos"), files)

    assert set(album.items.values_list("title", flat=True)) == {"Lake at dusk", "field", "Café"}
    named = BeautifulSoup(page, "html.parser").select(".refused b")
    assert [name.text for name in named] == ["cut.zip", "empty.jpg", "trip/huge.jpg"]
    assert "1 passed over" in page
    assert Dataset.named("album").summary["items"] == 3


def test_too_many_files_are_refused_before_any_is_read(admin_client, album, monkeypatch):
    monkeypatch.setattr(limits, "PHOTOS", 1)
    files = {"a.jpg": picture("red"), "b.jpg": picture("blue")}
    assert "Upload them in parts" in upload(admin_client, page_url(album, "photos"), files)
    assert album.items.count() == 2


def test_only_its_researchers_see_a_photo_until_the_site_is_on(admin_client, album):
    address, stranger, colleague = album.items.first().picture, Client(), Client()
    colleague.force_login(User.objects.create_user("colleague", is_staff=True))
    assert [one.get(address).status_code for one in (stranger, colleague)] == [404, 404]
    response = admin_client.get(address)
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == (
        "image/jpeg",
        "nosniff",
    )
    assert Image.open(io.BytesIO(response.getvalue())).size == (80, 60)

    switch_on(admin_client, album)
    assert stranger.get(address).getvalue().startswith(b"\xff\xd8")
    assert address in stranger.get("/site/a/items/").text


def test_a_file_named_after_an_item_shows_on_its_tile(admin_client, album, participant):
    dataset, browser = participant.study.dataset, Client()
    item, before = dataset.items.first(), dataset.items.count()
    upload(admin_client, page_url(dataset, "photos"), {f"{item.external_id}.jpg": picture()})
    page = pages.tiles_page(
        participant.study, "x", [item.external_id], 1, 1, participant=participant
    )
    address = BeautifulSoup(page.text, "html.parser").select_one(".tile img")["src"]

    assert dataset.items.count() == before
    assert browser.get(address).getvalue().startswith(b"\xff\xd8")
    assert browser.get(f"{album.items.first().picture}?for={participant.token}").status_code == 404
    withdrawal.withdraw(participant)
    assert browser.get(address).status_code == 404


def test_every_page_opens_with_no_tags(admin_client, album):
    switch_on(admin_client, album)
    item = album.items.first().external_id
    tabs = [page_url(album, name) for group in TABS["dataset"].values() for name in group]
    site = ["", "items/", f"items/{item}/", "tags/", "search/?q=lake", "suggest/?q=a"]
    lists = ["/admin/", "/admin/catalogue/dataset/", "/admin/studies/study/add/"]
    for address in (*tabs, *lists, *(f"/site/a/{page}" for page in site)):
        assert admin_client.get(address).status_code == 200, address
    run_due()
    assert not Job.objects.exclude(error="").exists()
    assert "No tags to work on yet" in admin_client.get(page_url(album, "health")).text
    with pytest.raises(InputError, match="no tags"):
        create_study("early", album)
    with pytest.raises(InputError, match="no tags"):
        freezing.freeze(album)


def test_members_tags_are_suggested_and_frozen_with_every_photo(admin_client, album):
    site, member = switch_on(admin_client, album), Client()
    member.post(sign_in_links.new_link(site, "ann@example.org"))
    upload(admin_client, page_url(album, "photos"), {"late.jpg": picture("red")})
    lake, late = (album.items.get(title=title).external_id for title in ("Lake at dusk", "late"))
    member.post(f"/site/a/items/{lake}/", {"add": "water"})
    assert "late" in member.get("/site/a/search/?q=lat").text
    member.get(f"/site/a/items/{late}/")
    run_due()
    assert "Add suggested tag water" in member.get(f"/site/a/items/{late}/").text

    corpus = store.open_corpus(freezing.freeze(Dataset.named("album")))
    assert (corpus.folksonomy.tags, len(corpus.folksonomy.members)) == (["water"], 1)
    assert sorted(corpus.items["title"]) == ["Lake at dusk", "field", "late"]
    assert "No tags to work on yet" not in admin_client.get(page_url(album, "health")).text


@pytest.mark.parametrize("frozen", [False, True])
def test_a_removed_photo_leaves_the_disk_the_site_and_the_next_snapshot(
    admin_client, album, frozen
):
    member = Client()
    member.post(sign_in_links.new_link(switch_on(admin_client, album), "ann@example.org"))
    lake, field = (album.items.get(title=title) for title in ("Lake at dusk", "field"))
    for item, tag in ((lake, "water"), (lake, "green"), (field, "green")):
        member.post(f"/site/a/items/{item.external_id}/", {"add": tag})
    if frozen:
        freezing.freeze(Dataset.named("album"))
    for _ in range(2):
        admin_client.post(page_url(album, "remove_photo"), {"photo": lake.poster})
    run_due()

    assert len(default_storage.listdir(f"photos/{album.pk}")[1]) == 2
    assert member.get(f"/site/a/items/{lake.external_id}/").status_code == 404
    for page in ("items/", "tags/", f"items/{field.external_id}/"):
        assert lake.external_id not in member.get(f"/site/a/{page}").text
    assert Application.objects.count() == (3 if frozen else 1)
    freezing.freeze(Dataset.named("album"))
    assert store.open_corpus(album.latest_corpus()).folksonomy.tags == ["green"]
    assert not Job.objects.exclude(error="").exists()

    upload(admin_client, page_url(album, "photos"), {"again.jpg": picture("navy")})
    assert admin_client.get(album.items.get(title="again").picture).status_code == 200


def test_an_imported_item_loses_only_its_picture(admin_client, participant):
    dataset = participant.study.dataset
    item = dataset.items.first()
    upload(admin_client, page_url(dataset, "photos"), {f"{item.external_id}.jpg": picture()})
    item.refresh_from_db()
    admin_client.post(page_url(dataset, "remove_photo"), {"photo": item.poster})

    assert admin_client.get(item.picture).status_code == 404
    assert dataset.items.values_list("title", "poster").get(pk=item.pk) == (item.title, "")


@pytest.mark.django_db(transaction=True)
def test_deleting_a_data_set_deletes_its_photos(admin_client, album):
    name = photo_files.stored_name(album.pk, album.items.first().external_id, "large")
    assert default_storage.exists(name)
    admin_client.post(page_url(album, "delete"))
    assert not default_storage.files_in(f"photos/{album.pk}")
