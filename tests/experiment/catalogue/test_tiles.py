from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from experiment.catalogue import tiles
from experiment.catalogue.models import Dataset, Item


def row(item):
    return (item, "Title", "1999", *[""] * 7, 2.0, '["noir"]')


def test_others_can_write_while_tiles_are_made_ready(transactional_db):
    def write_elsewhere():
        Dataset.objects.create(name="other")
        connection.close()

    def rows():
        yield row("b")
        with ThreadPoolExecutor(1) as pool:
            pool.submit(write_elsewhere).result()
        yield row("007")

    with tiles.ready_to_store(rows()) as store, transaction.atomic():
        store(mine := Dataset.objects.create(name="mine"))

    stored = mine.items.order_by("pk").values_list("external_id", "year", "tags")
    assert list(stored) == [("b", "1999", ["noir"]), ("007", "1999", ["noir"])]


def test_a_failed_import_leaves_no_tiles_for_the_next(transactional_db):
    def rows():
        yield row("lost")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), tiles.ready_to_store(rows()):
        pass
    with tiles.ready_to_store([row("kept")]) as store:
        store(Dataset.objects.create(name="mine"))

    assert Item.objects.get().external_id == "kept"
