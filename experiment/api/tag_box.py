"""Suggestions for another site's tag box."""

from experiment.api import schemas
from experiment.api.models import Key
from experiment.catalogue.models import Item
from experiment.community.browsing import Shelf
from experiment.community.fields.boxes import FieldBoxes
from experiment.community.fields.setup import required_setup
from experiment.community.models import Showing
from experiment.community.suggestions.tag_box import TagBox
from seeding.folksonomy import tag_key


def suggest(key: Key, sent: schemas.TagBox) -> schemas.SuggestedTags:
    box = TagBox(Shelf(key.dataset), sent.member, sent.item, [tag_key(tag) for tag in sent.typed])
    start, channel = tag_key(sent.prefix), Showing.Channel.API if sent.shown else None
    method = box.method
    if field := sent.field:
        item = Item.objects.filter(dataset=key.dataset, external_id=sent.item).first()
        boxes = FieldBoxes(box, required_setup(key.dataset_id), item.title if item else "")
        method = method and boxes.method
        if start:
            tags = boxes.complete(field, start, sent.count)
        else:
            tags = boxes.suggest([field], sent.count, channel)[field]
    else:
        tags = box.complete(start, sent.count) if start else box.suggest(sent.count, channel)
    return schemas.SuggestedTags(
        tags=[tag.text for tag in tags],
        state="ready" if box.fit else "fitting" if box.setup.enabled else "off",
        method=method,
        provenance=[c for c in key.dataset.summary["provenance"] if c["of"] == "applications"],
    )
