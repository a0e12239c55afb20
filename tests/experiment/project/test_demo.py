import pytest

from experiment.catalogue.models import Dataset
from experiment.project.demo import set_up_demo
from experiment.workbench.pages import page_url
from seeding.errors import InputError
from seeding.progress import silent
from tests.files import write_sample


def test_data_too_small_leaves_nothing_and_changed_files_are_read_again(db, tmp_path):
    (tmp_path / "applications.csv").write_text("member,item,tag\nann,1,noir\n")
    with pytest.raises(InputError, match="too small"):
        set_up_demo(str(tmp_path), None, silent)
    assert not Dataset.objects.exists()

    write_sample(tmp_path)
    first, second = (set_up_demo(str(tmp_path), None, silent) for _ in range(2))

    assert first.link == second.link
    assert Dataset.objects.get().summary["items"] == 250


def test_the_data_sets_charts_are_ready_without_a_worker(admin_client):
    set_up_demo(None, None, silent)

    for name in ("health", "tags"):
        assert admin_client.get(page_url(Dataset.objects.get(), name)).context["figures"]
