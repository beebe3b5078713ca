"""What Heed has learned of one reason, and the labels that it doubts."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from moderation.actions.label_fixes import fix_label
from moderation.actions.training_settings import pin_reason
from moderation.models import LabelFix, Publication, Reason, Role
from moderation.queries.disputes import disputed, recently_fixed, words_typical_of
from moderation.queries.policy import current_policy, reasons_in_force
from moderation.queries.standings import standings
from queue_ui.chart import lay_out
from queue_ui.forms import telling_refusal
from queue_ui.guards import StaffRequest, staff_only
from queue_ui.learning_forms import LabelForm, PinForm

DISPUTES_A_PAGE = 10


@require_GET
@staff_only(Role.ADMIN)
def reason_model(request: StaffRequest, reason_id: int) -> HttpResponse:
    reason = _reason(reason_id)
    standing = standings(request.user)[reason.slug]
    insight = standing.measured.insight if standing.measured else None
    try:
        disputes = len(disputed(request.user, reason))
    except PermissionDenied:
        disputes = None
    context = {
        "reason": reason,
        "standing": standing,
        "insight": insight,
        "curve": insight and lay_out(insight.curve),
        "threshold": current_policy().thresholds[reason.slug],
        "words": [] if standing.is_withheld else words_typical_of(reason),
        "disputes": disputes,
        "form": PinForm(initial={"choice": reason.pin}),
    }
    return render(request, "models/reason.html", context)


@require_POST
@staff_only(Role.ADMIN)
def pin(request: StaffRequest, reason_id: int) -> HttpResponse:
    with telling_refusal(request):
        choice = request.POST.get("choice", "")
        pin_reason(actor=request.user, reason=_reason(reason_id), choice=choice)
        messages.success(request, "Your choice is saved, and applies from the next retraining.")
    return redirect("reason_model", reason_id)


@require_GET
@staff_only(Role.ADMIN)
def disputes(request: StaffRequest, reason_id: int) -> HttpResponse:
    reason = _reason(reason_id)
    pages = Paginator(disputed(request.user, reason), DISPUTES_A_PAGE)
    context = {
        "reason": reason,
        "page": pages.get_page(request.GET.get("page")),
        "fixed": recently_fixed(request.user, reason),
    }
    return render(request, "models/disputes.html", context)


@require_POST
@staff_only(Role.ADMIN)
def fix(request: StaffRequest, reason_id: int) -> HttpResponse:
    form = LabelForm(request.POST)
    if form.is_valid():
        with telling_refusal(request):
            made = fix_label(
                actor=request.user,
                reason=_reason(reason_id),
                revision_id=form.cleaned_data["revision"],
                seen=form.cleaned_data["seen"],
                positive=form.cleaned_data["positive"],
            )
            messages.success(request, _what_it_did(made))
    else:
        messages.error(request, "Nothing was saved. Press one of the buttons under a post.")
    return redirect("disputes", reason_id)


def _reason(reason_id: int) -> Reason:
    return get_object_or_404(reasons_in_force(), pk=reason_id)


def _what_it_did(made: LabelFix) -> str:
    if made.positive == made.was_positive:
        return "The label is kept, and Heed will not ask about it again."
    fixed = (
        "The label is fixed, and counts from the next retraining. "
        f"The post is still {made.revision.get_publication_display().lower()}."
    )
    if made.opens_case:
        return f"{fixed} A case is open in the urgent lane."
    if made.positive and made.revision.publication == Publication.ACCEPTED:
        return f"{fixed} If it should come down, remove it on the forum."
    return fixed
