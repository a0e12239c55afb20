"""The report as words, pages and files."""

import csv
import io
import json
from urllib.parse import unquote
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError

from analytics.models import Analysis
from analytics.reporting.figures import COLOURS
from analytics.results.keeping import report_on, stored
from analytics.results.wording import summarise
from experiment.studies.bots import play_out
from experiment.studies.models import Task
from experiment.workbench.pages import page_url
from tests.volunteer import Tab


@pytest.fixture
def played(make_study):
    # The band is wide, so that Baseline has tags to draw among.
    study = make_study(15, opened=False, simulated=True, tags_per_participant=3, baseline_to=0.9)
    play_out(study)
    return study


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_admin_and_the_command_give_the_same_tables(admin_client, command, played, tmp_path):
    folder, url = tmp_path / "new" / "tables", page_url(played, "results")
    result = command("report", "study", "--tables", folder, "--html", tmp_path / "r.html", "--json")
    written = {path.name: path.read_bytes() for path in folder.iterdir()}

    archive = ZipFile(io.BytesIO(admin_client.get(url + "?download=tables.zip").content))
    assert {name: archive.read(name) for name in archive.namelist()} == written
    links = BeautifulSoup(admin_client.get(url).text, "html.parser").select(".files a")
    assert {admin_client.get(url + link["href"]).content for link in links} == {*written.values()}
    saved = admin_client.get(url + "?download=report.html").text
    embedded = BeautifulSoup(saved, "html.parser").select(".files a")
    assert {
        a["download"]: unquote(a["href"].partition(",")[2]).encode() for a in embedded
    } == written
    assert admin_client.get(url + "?download=nothing.csv").status_code == 404

    baseline = rows_of(written["table_3_gains.csv"].decode())[0]
    assert float(baseline["Gain"]) == result["conditions"]["baseline"]["gain"]
    assert baseline["Paper: gain"] == "0.064"
    unlabelled = {name for name, text in written.items() if b"Simulated participants" not in text}
    assert unlabelled == {"published_tags.csv", "published_tags.tex"}


def test_a_tag_stays_text_in_pages_figures_spreadsheets_and_latex(command, played, tmp_path):
    tag = r"=<b>50%</b> & $x_1$ \input{a}"
    pages = Task.objects.filter(participant__condition__strategy="personalized")
    old = pages.earliest("pk").tag
    played.seed_tags.filter(tag=old).update(tag=tag)
    Task.objects.filter(tag=old).update(tag=tag)

    command("report", "study", "--tables", tmp_path, "--html", tmp_path / "r.html")

    page = BeautifulSoup((tmp_path / "r.html").read_text(), "html.parser")
    assert tag in [cell.text for cell in page.select("td")]
    labels = str(json.loads(page.find(id="figures").text)["by_tag"])
    assert "=&lt;b&gt;50%&lt;/b&gt; &amp; $x_1$" in labels
    assert f"'{tag}" in [
        r["Tag"] for r in rows_of((tmp_path / "acceptance_by_tag.csv").read_text())
    ]
    assert (
        r"=\textless{}b\textgreater{}50\%\textless{}/b\textgreater{} \& \$x\_1\$ "
        r"\textbackslash{}input\{a\} &"
    ) in (tmp_path / "acceptance_by_tag.tex").read_text()


def test_a_condition_has_one_colour_and_survey_bars_centre_on_neutral(admin_client, played):
    result = report_on(played).result
    figures = admin_client.get(page_url(played, "results")).context["figures"]

    colours = [COLOURS[name] for name in result["conditions"]]
    assert figures["gain"]["data"][0]["marker"]["color"] == colours
    assert [trace["line"]["color"] for trace in figures["by_place"]["data"]] == colours
    assert [trace["line"]["color"] for trace in figures["recovery"]["data"][1:6]] == colours
    bars = figures["survey_1"]["data"]
    assert bars[2]["base"] == pytest.approx([-width / 2 for width in bars[2]["x"]])
    assert bars[4]["base"][0] + bars[4]["x"][0] - bars[0]["base"][0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("arms", "answering", "ticked", "sentences"),
    [
        (["hybrid"], 0, 0, ["There are no answers to count yet."]),
        (["hybrid"], 4, 2, ["one condition, so there is nothing to compare"]),
        (["baseline", "hybrid"], 1, 2, ["no answers to count in", "Too few", "cannot be tested"]),
        (
            ["baseline", "hybrid"],
            4,
            0,
            ["unchanged", "Nothing was ticked", "do not clearly differ between the two "],
        ),
    ],
)
def test_thin_results_get_true_sentences(
    command, make_study, tmp_path, arms, answering, ticked, sentences
):
    for person in make_study(4, arms, tags_per_participant=1).participants.all()[:answering]:
        Tab(person.link).finish(lambda tiles: tiles[:ticked])

    files = ("--tables", tmp_path, "--html", tmp_path / "r.html")
    printed = command("report", "study", *files)

    page = BeautifulSoup((tmp_path / "r.html").read_text(), "html.parser").main.text
    for sentence in sentences:
        assert sentence in printed
        assert sentence in page
    assert not {"nan", "None"} & {*page.split(), *printed.split()}
    assert command("report", "study", "--json")["summary"][0] in printed


def test_the_summary_claims_only_what_intervals_and_tests_support(played):
    result = report_on(played).result | {"gain": -0.00002}
    gains = [(-0.02, 0.01), (0.03, 0.01), (0.01, 0.02), (0.02, 0.01), (-0.01, 0.02)]
    for arm, (gain, reach) in zip(result["conditions"].values(), gains, strict=True):
        arm |= {"gain": gain, "gain_interval": (gain - reach, gain + reach)}
    for row, (gain, _) in zip(result["equal_numbers"]["gains"], gains, strict=True):
        row["gain"] = gain
    for row in result["equal_numbers"]["differences"]:
        row |= {"difference": -1, "p_holm": 0.01 if row["first"] == "baseline" else 0.06}

    text = " ".join(summarise(result))

    assert "lower efficiency by 0.000020 bits" in text
    assert "rose by more than chance under Opportunity Gap (+0.0300 bits) and Hybrid" in text
    assert "fell by more than chance under Baseline (-0.0200 bits)." in text
    assert "cannot be told from zero under Potential (+0.0100 bits) and Personalized" in text
    assert "no condition of that size gained more than Opportunity Gap" in text
    assert "It is ahead of Baseline by more than chance." in text
    assert "It cannot be told apart from Potential, Hybrid and Personalized." in text


@pytest.mark.parametrize(("lately", "warned"), [([5.0, 5.1], True), ([5.2, 5.1], False)])
def test_months_recovered_carry_a_warning_if_efficiency_was_rising(played, lately, warned):
    result = report_on(played).result
    result["history"]["bits"] = [6.0, *[lately[0]] * 12, lately[1]]
    result["conditions"]["hybrid"]["recovery"]["months"] = 12.5

    assert ("already rising" in " ".join(summarise(result))) == warned


def test_pages_read_all_of_a_stored_result_but_its_people(admin_client, played):
    report_on(played)
    expected = Analysis.objects.get().result
    for arm in expected["conditions"].values():
        del arm["participants"]

    assert stored(played, False)[1] == expected

    Analysis.objects.update(inputs={"version": "older"}, result={})
    assert "data-job" in admin_client.get(page_url(played, "results")).text


def test_nobody_finished_is_said_when_only_finishers_count(admin_client, participant):
    tab = Tab(participant.link).submit()
    tab.submit(tab.tiles[:1])
    report_on(participant.study, finished_only=True)

    page = admin_client.get(page_url(participant.study, "results") + "?finished")

    assert "Results appear once someone has finished" in page.text


def test_a_folder_that_cannot_be_made_is_named(command, study, tmp_path):
    (taken := tmp_path / "taken").touch()

    with pytest.raises(CommandError, match=r"Cannot write .*taken"):
        command("report", "study", "--tables", taken)
