"""Two labs on one server, with secrets planted in the first, and everyone who might visit."""

import io
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core import mail, signing
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from analytics.explorer.scoring import table_of
from analytics.export.archive import request_export
from analytics.results import keeping
from experiment.accounts.passwords import password_link
from experiment.accounts.permissions import set_sees_addresses
from experiment.api import keys
from experiment.api.models import Key
from experiment.campaigns import control, suppression
from experiment.campaigns.models import Message
from experiment.catalogue import photo_files
from experiment.catalogue.models import Dataset
from experiment.community.membership import sign_in_links
from experiment.community.models import FieldSetup, Site
from experiment.jobs.models import Job
from experiment.studies import lifecycle, publishing
from experiment.studies.launch import launch_study
from experiment.studies.models import Participant, Study
from seeding.protocol import Protocol
from tests import trials
from tests.access import rules
from tests.fixtures import people, sample, stored
from tests.photos import picture
from tests.volunteer import Tab

# Keeping count of requests is no change to anyone's data.
_BOOKKEEPING = ("limits_allowance", "community_activity", 'api_key" SET "used_at')
_SEE_ADDRESSES = rules.WITH_ADDRESSES | {"owner's key"}


@dataclass
class Answer:
    response: object
    text: str  # headers and body, with archives unpacked
    writes: list

    @property
    def refused(self):
        to_sign_in = self.response.get("Location", "").startswith("/admin/login/")
        return to_sign_in or self.response.status_code in (401, 403, 404, 405, 410)


class World:
    def __init__(self):
        self.users = {name: _researcher(name) for name in sorted(rules.RESEARCHERS)}
        self.dataset, self.other_dataset = stored(sample(), "plantedset"), stored(sample(), "other")
        self.other_study = self._study("theirs", self.other_dataset, {"outsider"}, start=10)
        self.next_study = self._study("next-door", self.dataset, {"neighbour"}, start=20)
        self.study = self._study("plantedstudy", self.dataset, rules.OF_STUDY)
        self.values, self.secrets, self.cookies = {}, {}, {}
        self._plant_site()
        self._plant_study()
        self._plant_keys()
        for name, user in self.users.items():
            (client := Client()).force_login(user)
            self.cookies[name] = client.cookies
        *_, uid, token, _ = password_link(self.users["owner"]).split("/")
        self.values |= {"user": self.users["owner"].pk, "uidb64": uid, "password_token": token}
        self.values["first_token"] = signing.TimestampSigner(salt="first account").sign("first")
        self._client = Client()

    def _study(self, name, dataset, researchers, start=0):
        design = {"protocol": Protocol(tags_per_participant=2), "researcher": "Lab", "contact": "-"}
        enrolled = people(2, start=start)
        study, _ = launch_study(name, dataset, enrolled, ["hybrid"], opened=True, seed=7, **design)
        study.share_with([self.users[name] for name in researchers])
        return study

    def _plant_site(self):
        site = Site.objects.create(dataset=self.dataset, slug="films", title="Films", enabled=True)
        other = Site.objects.create(dataset=self.other_dataset, slug="b", title="B", enabled=True)
        FieldSetup.objects.create(dataset=self.dataset, enabled=True)
        self.cookies |= {
            "member": trials.signed_in(site, "ada").cookies,
            "moderator": trials.signed_in(site, "mod", moderator=True).cookies,
            "another site's moderator": trials.signed_in(other, "bob", moderator=True).cookies,
        }
        site.members.filter(external_id="ada").update(email="planted.member@example.org")
        album = Dataset.objects.create(name="album", summary=self.dataset.summary)
        album.share_with([self.users[name] for name in rules.OF_DATA_SET])
        photo_files.save(album.pk, "f" * 24, {"small": picture()})
        table_of(self.dataset)
        link = sign_in_links.new_link(site, "planted.member@example.org")
        self.values |= {
            "dataset": self.dataset.pk,
            "slug": site.slug,
            "item": sample().folksonomy.items[0],
            "tag": sample().folksonomy.tags[0],
            "place": 0,
            "trial": trials.begin(site, "week").pk,
            "sign_in_token": link.rpartition("/")[2],
            "album": album.pk,
            "photo": "f" * 24,
            "size": "small",
            "provider": "postmark",
            "app_label": "studies",
        }
        self.secrets |= {
            "planted.member@": _SEE_ADDRESSES | {"neighbour", "member"},
            self.values["sign_in_token"]: {"member"},
        }

    def _plant_study(self):
        study, owner = self.study, self.users["owner"]
        person, waiting = study.participants.order_by("pk")
        Participant.objects.filter(pk=person.pk).update(
            email="planted.person@example.org",
            name="Plantedname",
            member="plantedmember",
            recruit_id="plantedprolificid0000000",
            recruit_details={"SESSION_ID": "plantedsessionid00000000"},
        )
        Participant.objects.filter(pk=waiting.pk).update(email="planted.person2@example.org")
        Tab(person.link).finish()
        person.refresh_from_db()
        campaign = control.campaigns_of(study)[0]
        self.message = Message.objects.create(
            campaign=campaign,
            participant=person,
            condition=person.condition,
            state=Message.State.UNCERTAIN,
            due_at=timezone.now(),
        )
        Study.objects.filter(pk=study.pk).update(joinable=True, published_at=timezone.now())
        study.refresh_from_db()
        publishing.add_applications(study=study.pk, progress=lambda *_: None)
        request_export(study, ["csv", "xlsx"], owner)
        trials.work()
        keeping.report_on(study)
        draft = lifecycle.create_study("draft", self.dataset, ["hybrid"])
        draft.share_with([self.users[name] for name in rules.OF_STUDY])
        self.values |= {
            "study": study.pk,
            "draft": draft.pk,
            "strategy": "hybrid",
            "number": person.number,
            "person": person.pk,
            "content_type_id": ContentType.objects.get_for_model(person).pk,
            "campaign": campaign.number,
            "job": Job.objects.filter(scope=study.subject).latest("pk").pk,
            "token": person.token,
            "join_token": study.join_token,
            "unsubscribe_token": suppression.unsubscribe_link(person).rpartition("/")[2],
        }
        personal = ("planted.person", "plantedname", "plantedmember", "plantedprolific")
        tokens = (person.token, self.values["unsubscribe_token"])
        self.secrets |= {
            **dict.fromkeys((*personal, "plantedsession", waiting.token), _SEE_ADDRESSES),
            **dict.fromkeys(tokens, _SEE_ADDRESSES | {"participant"}),
            study.join_token: rules.OF_STUDY | {"participant"},
            study.name: rules.OF_STUDY | rules.KEYS_OF_STUDY | {"participant"},
            "plantedset": rules.CALLERS - {"outsider", "outsider's key", "stranger"},
        }

    def _plant_keys(self):
        def key(maker, name, scopes=Key.Scope.values):
            dataset = self.other_dataset if maker == "outsider" else self.dataset
            return keys.make_key(dataset, self.users[maker], name, scopes)

        self.keys = {name: key(name.partition("'")[0], name) for name in rules.KEYS_WITH_SCOPE}
        self.keys["key without the scope"] = key("owner", "bare", [])
        self.keys["revoked key"] = key("owner", "revoked")
        keys.revoke(Key.objects.get(name="revoked"))
        self.values["key"] = Key.objects.get(name="owner's key").pk
        self.secrets |= dict.fromkeys(self.keys.values(), rules.NOBODY)

    def ask(self, who, method, address, sent=None):
        """One request, whose changes to the database are listed and then undone."""
        client, options = self._client, {}
        client.cookies.clear()
        client.cookies.load({name: one.value for name, one in self.cookies.get(who, {}).items()})
        if who in self.keys:
            options["headers"] = {"Authorization": f"Bearer {self.keys[who]}"}
        if address.startswith("/api/v1/") and method == "post":
            options["content_type"] = "application/json"
        mail.outbox = []
        with transaction.atomic(), _writes() as writes:
            response = getattr(client, method)(address, sent or {}, **options)
            text = f"{response.headers} {_unpacked(response.getvalue())}".lower()
            transaction.set_rollback(True)
        return Answer(response, text, writes + mail.outbox)

    def leaks(self, who, answer):
        hidden = (secret for secret, readers in self.secrets.items() if who not in readers)
        return [secret for secret in hidden if secret.lower() in answer.text]


def _researcher(name):
    user = User.objects.create_user(name, is_staff=True, is_superuser=name == "administrator")
    set_sees_addresses(user, name != "colleague")
    return user


@contextmanager
def _writes():
    found = []

    def note(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        changes = sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount
        if (changes or sql.startswith("INSERT")) and not any(one in sql for one in _BOOKKEEPING):
            found.append(sql[:60])
        return result

    with connection.execute_wrapper(note):
        yield found


def _unpacked(content):
    if not content.startswith(b"PK"):
        return content.decode(errors="ignore")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return " ".join(_unpacked(archive.read(name)) for name in archive.namelist())
