import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import seeding
from seeding.usage import COUNTS
from tests.fixtures import sample

ROOT = Path(seeding.__file__).parents[1]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def frames():
    corpus = sample()
    log, genome = corpus.folksonomy.to_frame(), corpus.genome
    log.loc[::7, "tag"] = log["tag"].str.upper() + " "
    scores = genome.scores.tocoo()
    relevance = {
        "Film ID": np.array(genome.items)[scores.col],
        "keyword": np.array(genome.tags)[scores.row],
        "score": scores.data,
    }
    usage = {name: getattr(corpus.usage, name) for name in COUNTS}
    return {
        "applications": log.rename(columns={"item": "movieId", "member": "userId"}),
        "relevance": pd.DataFrame(relevance),
        "metadata": corpus.items[["title", "genres", "popularity"]].reset_index(names="item"),
        "usage": pd.DataFrame({"tag": corpus.folksonomy.tags, **usage}),
    }


@pytest.mark.parametrize(
    ("given", "basis"),
    [(["relevance", "usage"], "observed"), (["metadata"], "estimated relevance, estimated usage")],
)
def test_it_gives_the_numbers_of_the_commands(command, frames, tmp_path, given, basis):
    extra = frames["applications"].head(300).assign(userId=["m001", "new"] * 150)
    for name, frame in (frames | {"extra": extra}).items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
    options = [f"--{name}={tmp_path / name}.csv" for name in given]
    command("import_dataset", tmp_path / "applications.csv", "--name=log", *options)

    data = seeding.Dataset(frames["applications"], **{name: frames[name] for name in given})

    for strategy in ("baseline", "personalized", "adaptive"):
        seeds = data.seed_set(strategy, member="m001", seed=3)
        options = f"--strategy={strategy}", "--member=m001", "--seed=3", "--json"
        printed = command("seed_tags", "log", *options)
        assert seeds.drop(columns="basis").to_dict("records") == printed["tags"]
        assert seeds["basis"].unique().tolist() == [basis]
        assert seeds.attrs["notes"] == [caveat["note"] for caveat in printed["provenance"]]
    printed = command("efficiency", "log", "--add", tmp_path / "extra.csv", "--json")
    assert data.efficiency == printed["before"]["efficiency"]
    assert data.gain(extra) == printed["gain"] != 0
    arms = data.simulate(participants=4, seed=5)
    printed = command("simulate", "log", "--participants=4", "--seed=5", "--json")["conditions"]
    assert arms["gain"].to_dict() == {name: arm["gain"] for name, arm in printed.items()}
    assert arms["basis"].str.startswith("simulated participants").all()


def test_the_documented_example_runs_without_django_or_a_home_folder(frames, tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/notebook.md").read_text(), re.S)
    frames["applications"].to_csv(tmp_path / "tags.csv", index=False)
    opening = "import sys; sys.modules['django'] = None; import seeding\n"
    opening += "assert 'numpy' not in sys.modules\n"
    env = {"PATH": os.defpath, "PYTHONPATH": ROOT, "HOME": tmp_path, "TAGSEED_ENCODER": "off"}

    script = [sys.executable, "-c", opening + example]
    run = subprocess.run(script, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert run.returncode == 0, run.stderr
    assert "estimated relevance" in run.stdout
    assert "simulated participants" in run.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["tags.csv"]


@pytest.mark.parametrize("holder", [list, tuple, set, np.array])
def test_frames_are_read_as_pandas_users_hold_them(holder):
    tags = [holder(["Noir", "null"]), holder(["noir", "a, b"])]
    frame = pd.DataFrame({"isbn": [1.0, 2.0], "tags": tags}).set_index("isbn")

    data = seeding.Dataset(frame, columns={"item": "isbn"})

    assert repr(data) == "<Dataset: 4 applications, 3 tags, 2 items, 0 members>"
    assert data.efficiency == pytest.approx(0.5)
    # With both books under `null`, only `a, b` tells them apart.
    after = -0.4 * np.log2(0.4) - 0.6 * np.log2(0.6) - 0.8
    assert data.gain(pd.DataFrame({"item": [2], "tag": ["NULL"]})) == pytest.approx(after - 0.5)
    assert isinstance(frame["tags"].iloc[0], type(tags[0]))


LOG = pd.DataFrame({"item": [1, 2, 2], "tag": ["film noir", "film noir", "1984"]})
LISTS = LOG.groupby("item")["tag"].agg(list)


@pytest.mark.parametrize(
    ("frame", "columns"),
    [
        (LOG.astype({"item": float, "tag": "category"}), None),
        (LOG.assign(time=pd.Timestamp("2020-01-01", tz="Asia/Tokyo")), None),
        (LOG.assign(tag=LOG["tag"].str.replace(" ", "\r")), None),
        (LOG.assign(tag=LOG["tag"].map(str.encode)), None),
        (LOG.set_axis([0, 1], axis=1), {"item": 0, "tag": 1}),
        (LOG.groupby(["item", "tag"]).agg({"tag": ["size"]}), None),
        (LISTS, None),
        (LISTS.to_frame("said"), {"tag": "said"}),
    ],
)
def test_the_shape_of_a_frame_does_not_change_the_log(frame, columns):
    data = seeding.Dataset(frame, columns=columns)

    assert repr(data) == "<Dataset: 3 applications, 2 tags, 2 items, 0 members>"
    assert data.gain(frame, columns=columns) == pytest.approx(0)
    years = pd.DataFrame({"item": [1, 1], "tag": [1984, np.nan]})
    assert data.gain(years) == pytest.approx(-data.efficiency)


def test_bad_or_thin_input_is_explained(monkeypatch):
    with pytest.raises(seeding.InputError, match="a pandas frame or a path, not dict"):
        seeding.Dataset(LOG.to_dict())
    with pytest.raises(seeding.InputError, match="rounded"):
        seeding.Dataset(LOG.assign(item=[np.nan, 2**60, 2**60 + 1]))
    with pytest.raises(seeding.InputError, match="no rows"):
        seeding.Dataset(LOG.head(0))
    monkeypatch.setenv("TAGSEED_ENCODER", "off")
    with pytest.raises(seeding.InputError, match="no column for item"):
        seeding.Dataset(pd.DataFrame({"thing": [1], "tag": ["a"]}))
    with pytest.warns(UserWarning, match="blank tag"):
        data = seeding.Dataset(pd.DataFrame({"item": [1, 2], "tag": ["a", None]}))
    with pytest.warns(UserWarning, match="too small"):
        assert data.seed_set().empty
    for call in (data.seed_set, data.simulate):
        with pytest.raises(seeding.InputError, match="Choose from: baseline"):
            call("best")
    with pytest.raises(seeding.InputError, match="needs `member`"):
        data.seed_set("personalized")
