from django.urls import include, path, register_converter

from experiment.community.addresses import ItemId
from experiment.community.views import (
    fields,
    finding,
    item,
    moderating,
    signing_in,
    trials,
)

register_converter(ItemId, "item_id")

_pages = [
    path("", finding.home, name="site_home"),
    path("items/", finding.items, name="site_items"),
    path("items/<item_id:item>/", item.item_page, name="site_item"),
    path("tags/", finding.tags, name="site_tags"),
    path("tag/", finding.tag, name="site_tag"),
    path("search/", finding.search, name="site_search"),
    path("search/fields/", fields.search, name="site_field_search"),
    path("suggest/", finding.suggest, name="site_suggest"),
    path("offers/<item_id:item>/", fields.offers, name="site_field_offers"),
    path("sign-in/", signing_in.sign_in, name="site_sign_in"),
    path("welcome/<token>", signing_in.enter, name="site_enter"),
    path("sign-out/", signing_in.sign_out, name="site_sign_out"),
    path("delete-account/", signing_in.leave, name="site_leave"),
    path("week/", trials.week, name="site_week"),
    path("answer/<item_id:item>/", trials.answer, name="site_answer"),
    path("moderate/", moderating.moderate, name="site_moderate"),
]
urlpatterns = [path("site/<slug:slug>/", include(_pages))]
