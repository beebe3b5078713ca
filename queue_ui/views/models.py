"""What Heed has learned, for admins: retraining, its schedule, the labels and the versions."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from moderation.actions.training import request_training, set_schedule
from moderation.actions.versions import activate_version
from moderation.models import ModelVersion, Role, TrainingRun, TrainingSchedule
from moderation.queries import learning
from moderation.refusals import Refused
from queue_ui.guards import StaffRequest, staff_only

VERSIONS_A_PAGE = 10


class ScheduleForm(forms.Form):
    every_hours = forms.TypedChoiceField(
        label="Retrain by itself",
        help_text="Skipped when no decision has changed.",
        choices=TrainingSchedule.Every.choices,
        coerce=int,
    )


@require_GET
@staff_only(Role.ADMIN)
def models(request: StaffRequest) -> HttpResponse:
    names, last, timetable = (
        learning.slug_names(),
        learning.last_run(),
        learning.training_schedule(),
    )
    versions = Paginator(ModelVersion.objects.order_by("-id"), VERSIONS_A_PAGE)
    page = versions.get_page(request.GET.get("page"))
    context = {
        "run": learning.open_run(),
        "last": last,
        # A run that made a version shows its report there.
        "last_report": learning.reported(last.report, names) if last and not last.version else None,
        "form": ScheduleForm(initial={"every_hours": timetable.every_hours}),
        "next_due_at": timetable.next_due_at,
        "tallies": learning.label_tallies(),
        "active": ModelVersion.objects.filter(active=True).first(),
        "page": page,
        "versions": [(version, learning.reported(version.report, names)) for version in page],
        "shipped_is_new": learning.shipped_starter_is_new(),
    }
    return render(request, "models/page.html", context)


@require_GET
@staff_only(Role.ADMIN)
def status(request: StaffRequest) -> HttpResponse:
    """Polled while a run is open. Its end changes most of the page."""
    if run := learning.open_run():
        return render(request, "models/page.html#step", {"run": run})
    return HttpResponseClientRefresh()


@require_POST
@staff_only(Role.ADMIN)
def retrain(request: StaffRequest) -> HttpResponse:
    request_training(TrainingRun.Trigger.BUTTON, actor=request.user)
    return redirect("models")


@require_POST
@staff_only(Role.ADMIN)
def schedule(request: StaffRequest) -> HttpResponse:
    form = ScheduleForm(request.POST)
    if form.is_valid():
        set_schedule(form.cleaned_data["every_hours"], actor=request.user)
        messages.success(request, "The schedule is saved.")
    else:
        messages.error(request, "Choose one of the schedules in the list.")
    return redirect("models")


@require_POST
@staff_only(Role.ADMIN)
def activate(request: StaffRequest, name: str) -> HttpResponse:
    try:
        activate_version(name, actor=request.user)
    except Refused as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, f"{name} now serves. Waiting posts are scored again.")
    return redirect("models")
