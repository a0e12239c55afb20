"""The base of every admin class: a list, and pages about one row."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model, ProtectedError, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern
from unfold.admin import ModelAdmin

from experiment.workbench.pages import Page, page_about, render_page
from seeding.errors import InputError


class PagesAdmin(ModelAdmin):
    """An admin whose pages are each written for their task."""

    actions = None
    # By URL name: the route after the object's id, and the page. "change" is the object's home.
    pages: dict[str, tuple[str, Page]] = {}
    add_page: Page | None = None
    list_template = ""
    list_per_page = 50

    def get_urls(self) -> list[URLPattern]:
        own = [
            page_about(self.model, f"<int:pk>/{route}", name, page)
            for name, (route, page) in self.pages.items()
        ]
        own.append(page_about(self.model, "<int:pk>/delete/", "delete", self.delete_page))
        generic = ("_changelist", "_add")
        return own + [url for url in super().get_urls() if (url.name or "").endswith(generic)]

    def stand_in(self, request: HttpRequest, subject: Any, name: str) -> HttpResponse | None:
        """What to show in place of the named page, if the subject is not ready for it."""
        return None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return type(self).add_page is not None and super().has_add_permission(request)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        page = type(self).add_page
        if page is None or not self.has_add_permission(request):
            raise PermissionDenied
        return page(request)

    def delete_page(self, request: HttpRequest, subject: Model) -> HttpResponse:
        if not self.has_delete_permission(request, subject):
            raise PermissionDenied
        if request.method != "POST":
            return render_page(request, "workbench/delete.html", subject)
        try:
            self.delete_model(request, subject)
        except ProtectedError as error:
            users = ", ".join(sorted({str(user) for user in error.protected_objects}))
            raise InputError(f"{subject} cannot be deleted, as it is used by {users}.") from error
        messages.success(request, f"{subject} is deleted.")
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        page = Paginator(self.listed(request), self.list_per_page).get_page(request.GET.get("page"))
        context = {"title": str(self.opts.verbose_name_plural).capitalize(), "page": page}
        context |= extra_context or {}
        return render_page(request, self.list_template, self.model, **context)

    def listed(self, request: HttpRequest) -> QuerySet[Any]:
        return self.get_queryset(request)
