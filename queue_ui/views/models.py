"""What Heed has learned, for admins: retraining, its settings, the reasons and the versions."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from mlcore.learning.plan import AUGMENTATION
from moderation.actions.training import cancel_training, request_training
from moderation.actions.training_settings import set_augmentation, set_schedule
from moderation.actions.versions import activate_version
from moderation.models import ModelVersion, Role, TrainingRun
from moderation.queries import learning
from moderation.queries.standings import standings
from queue_ui.forms import showing_refusal, telling_refusal
from queue_ui.guards import StaffRequest, staff_only
from queue_ui.learning_forms import AugmentationForm, ScheduleForm

A_PAGE = 10


@require_GET
@staff_only(Role.ADMIN)
def models(request: StaffRequest) -> HttpResponse:
    names, withheld = learning.slug_names(), learning.withheld_from(request.user)
    last, timetable = learning.ended_runs().first(), learning.training_schedule()
    versions = Paginator(ModelVersion.objects.defer("learned").order_by("-id"), A_PAGE)
    page = versions.get_page(request.GET.get("page"))
    rows = list(standings(request.user).values())
    context = {
        "run": learning.open_run(),
        "last": last,
        "last_report": last and learning.reported(last.report, names, withheld),
        "form": ScheduleForm(initial=vars(timetable)),
        "timetable": timetable,
        "augmentation": AUGMENTATION[timetable.augmentation],
        "standings": rows,
        "counted_at": next((row.counted_at for row in rows if row.counted_at), None),
        "active": ModelVersion.objects.filter(active=True).first(),
        "page": page,
        "versions": [(each, learning.reported(each.report, names, withheld)) for each in page],
        "shipped_is_new": learning.shipped_starter_is_new(),
    }
    return render(request, "models/page.html", context)


@require_GET
@staff_only(Role.ADMIN)
def history(request: StaffRequest) -> HttpResponse:
    names, withheld = learning.slug_names(), learning.withheld_from(request.user)
    page = Paginator(learning.ended_runs(), A_PAGE).get_page(request.GET.get("page"))
    runs = [(run, learning.reported(run.report, names, withheld)) for run in page]
    return render(request, "models/history.html", {"page": page, "runs": runs})


@require_GET
@staff_only(Role.ADMIN)
def status(request: StaffRequest, run_id: int) -> HttpResponse:
    """Polled while a run is open. Its end changes most of the page."""
    run = learning.open_run()
    if run and run.pk == run_id:
        context = {"run": run, "timetable": learning.training_schedule()}
        return render(request, "models/page.html#step", context)
    return HttpResponseClientRefresh()


@require_POST
@staff_only(Role.ADMIN)
def retrain(request: StaffRequest) -> HttpResponse:
    request_training(TrainingRun.Trigger.BUTTON, actor=request.user)
    return redirect("models")


@require_POST
@staff_only(Role.ADMIN)
def cancel(request: StaffRequest, run_id: int) -> HttpResponse:
    with telling_refusal(request):
        cancel_training(run_id, actor=request.user)
    return redirect("models")


@require_POST
@staff_only(Role.ADMIN)
def schedule(request: StaffRequest) -> HttpResponse:
    form = ScheduleForm(request.POST)
    if form.is_valid():
        set_schedule(actor=request.user, **form.cleaned_data)
        messages.success(request, "The schedule is saved.")
    else:
        messages.error(request, "Nothing was saved. Choose one of the options in each list.")
    return redirect("models")


@staff_only(Role.ADMIN)
def augmentation(request: StaffRequest) -> HttpResponse:
    form = AugmentationForm(request.POST or None, learning.training_plan())
    if form.is_valid():
        with showing_refusal(form):
            mode = form.cleaned_data["mode"]
            set_augmentation(actor=request.user, mode=mode, recipe=form.recipe())
            messages.success(
                request, "Augmentation is saved, and applies from the next retraining."
            )
            return redirect("models")
    return render(request, "models/augmentation.html", {"form": form})


@require_POST
@staff_only(Role.ADMIN)
def activate(request: StaffRequest, name: str) -> HttpResponse:
    with telling_refusal(request):
        activate_version(name, actor=request.user)
        messages.success(
            request,
            f"{name} now serves. Waiting posts are scored again, and quick updates pause until "
            "the next retraining.",
        )
    return redirect("models")
