from django.apps import apps

LOWEST_FIRST = [
    "auth",
    "jobs",
    "catalogue",
    "community",
    "studies",
    "campaigns",
    "api",
    "analytics",
]


def test_foreign_keys_point_downward():
    """The import contracts cannot see a model that is named in a string."""
    for level, label in enumerate(LOWEST_FIRST[1:], 1):
        for model in apps.get_app_config(label).get_models():
            for field in (*model._meta.fields, *model._meta.many_to_many):
                if field.is_relation:
                    assert field.related_model._meta.app_label in LOWEST_FIRST[: level + 1]
