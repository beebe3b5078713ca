"""Reasons and thresholds, for admins."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from moderation.actions.install import DEFAULT_THRESHOLD
from moderation.actions.reasons import add_reason, edit_reason, set_urgent_threshold
from moderation.models import Reason, Role
from moderation.queries.policy import current_policy, reasons_in_force
from queue_ui.forms import ReasonForm, ThresholdForm, showing_refusal
from queue_ui.guards import StaffRequest, staff_only
from queue_ui.options import reason_options
from queue_ui.templatetags.heed import percent


@staff_only(Role.ADMIN)
def reasons(request: StaffRequest) -> HttpResponse:
    policy = current_policy()
    form = ThresholdForm(request.POST or None, initial={"threshold": policy.urgent_threshold})
    if form.is_valid():
        with showing_refusal(form):
            saved = set_urgent_threshold(actor=request.user, **form.cleaned_data).urgent_threshold
            messages.success(request, f"The urgent threshold is {percent(saved)}%.")
            return redirect("reasons")
    rows = [(option, policy.thresholds[option.reason.slug]) for option in reason_options()]
    return render(request, "reasons/list.html", {"rows": rows, "form": form})


@staff_only(Role.ADMIN)
def add(request: StaffRequest) -> HttpResponse:
    initial = {"concern": Reason.Concern.READERS, "threshold": DEFAULT_THRESHOLD}
    form = ReasonForm(request.POST or None, initial=initial)
    if form.is_valid():
        with showing_refusal(form):
            reason = add_reason(actor=request.user, **form.cleaned_data)
            messages.success(request, f"“{reason.name}” is added, and moderators can use it now.")
            return redirect("reasons")
    return render(request, "reasons/form.html", {"form": form, "reason": None})


@staff_only(Role.ADMIN)
def edit(request: StaffRequest, reason_id: int) -> HttpResponse:
    reason = get_object_or_404(reasons_in_force(), pk=reason_id)
    initial = {
        "name": reason.name,
        "guidance": reason.guidance,
        "concern": reason.concern,
        "threshold": current_policy().thresholds[reason.slug],
    }
    form = ReasonForm(request.POST or None, initial=initial)
    if form.is_valid():
        with showing_refusal(form):
            saved = edit_reason(actor=request.user, reason=reason, **form.cleaned_data)
            messages.success(request, f"“{saved.name}” is saved.")
            return redirect("reasons")
    return render(request, "reasons/form.html", {"form": form, "reason": reason})
