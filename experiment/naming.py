"""What studies and data sets have in common: a unique name, and sharing."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

from django.conf import settings
from django.db import models

from seeding.errors import InputError


class Named(models.Model):
    """Something that commands find by its name, and that is shared with chosen researchers."""

    NAME_LENGTH = 100
    CREATED_BY: ClassVar[str]  # the command that makes one

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    researchers = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> Self:
        if found := cls._default_manager.filter(name=name).first():
            return found
        known = ", ".join(cls._default_manager.values_list("name", flat=True)[:20])
        remedy = f"Choose from: {known}." if known else f"Make one with {cls.CREATED_BY}."
        raise InputError(f"There is no {cls._meta.verbose_name} named {name!r}. {remedy}")

    @classmethod
    def of_job(cls, pk: int) -> Self:
        """The one that a job is about, which may have been deleted while the job waited."""
        if found := cls._default_manager.filter(pk=pk).first():
            return found
        raise InputError(f"The {cls._meta.verbose_name} has been deleted.")

    @classmethod
    def check_name(cls, name: str) -> None:
        if not name.strip() or not name.isprintable() or len(name) > cls.NAME_LENGTH:
            raise InputError(f"A name needs 1 to {cls.NAME_LENGTH} characters, on one line.")
        if cls._default_manager.filter(name=name).exists():
            kind = cls._meta.verbose_name
            raise InputError(f"There is already a {kind} named {name!r}. Choose another name.")

    @property
    def subject(self) -> str:
        """How jobs name it."""
        return f"{self._meta.model_name}:{self.pk}"

    def share_with(self, researchers: Iterable[Any]) -> None:
        self.researchers.set(researchers)
