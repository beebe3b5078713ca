"""The moderators' queue: one post at a time."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from mlcore.assessment import DISTURBING
from moderation.actions import examples
from moderation.actions.reviews import take_next
from moderation.models import Decision, Order, Reason, Review, Role, User, Verdict
from moderation.queries.policy import current_policy
from moderation.queries.queue import counts, has_examples, queue_for
from moderation.refusals import Refused
from queue_ui.forms import DecisionForm
from queue_ui.guards import StaffRequest, staff_only
from queue_ui.options import reason_options
from queue_ui.posts import show_post
from queue_ui.views.keys import api_url

UPCOMING = 3

ORDERS = {
    Order.PRIORITY: "Signs of danger, then high scores; waiting counts too",
    Order.LIKELIEST_REJECTED: "Highest scores first",
    Order.LEAST_CERTAIN: "Where your decision teaches Heed most",
    Order.LIKELIEST_FINE: "Lowest scores first; read each one",
    Order.OLDEST: "In order of arrival",
}


@require_safe
@staff_only(*Role)
def queue(request: StaffRequest) -> HttpResponse:
    if not request.user.is_moderator and not request.htmx:
        return redirect("urgent" if request.user.is_responder else "reasons")
    desk = _desk(request)
    if not request.htmx:
        return render(request, "queue/page.html", desk | {"orders": ORDERS})
    if "lull" in desk and desk["lull"] == request.GET.get("showing"):
        # Drawing the same empty queue again would take away the focus and any selection.
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return render(request, "queue/swap.html", desk)


@require_POST
@staff_only(Role.MODERATOR)
def decide(request: StaffRequest) -> HttpResponse:
    order = _order(request)
    try:
        outcome = _in_words(DecisionForm(request.POST).decide(request.user, order))
    except Refused as refusal:
        if request.htmx:
            is_over = refusal.code in (*Review.Ending.values, "gone")
            context = {"message": refusal.message, "is_over": is_over, "order": order}
            return render(request, "queue/refused.html", context, status=HTTPStatus.CONFLICT)
        messages.error(request, f"Not saved. {refusal.message}")
    else:
        if request.htmx:
            return render(request, "queue/swap.html", _desk(request) | {"last": outcome})
        messages.success(request, outcome)
    return redirect(reverse("queue", query={"order": order.value}))


@require_POST
@staff_only(*Role)
def load_examples(request: StaffRequest) -> HttpResponse:
    examples.load_examples(actor=request.user)
    return redirect("queue")


@require_POST
@staff_only(*Role)
def remove_examples(request: StaffRequest) -> HttpResponse:
    examples.remove_examples(actor=request.user)
    messages.success(request, "The example posts are removed, with their decisions and cases.")
    return redirect("queue")


def _order(request: StaffRequest) -> Order:
    asked = request.GET.get("order", "")
    return Order(asked) if asked in Order.values else Order.PRIORITY


def _desk(request: StaffRequest) -> dict[str, Any]:
    user, order = request.user, _order(request)
    review = take_next(actor=user, order=order)
    desk = {"order": order, "review": review, "has_examples": has_examples()}
    if review is None:
        return desk | {"lull": _lull(user), "api_url": api_url(request)}
    assessment = review.assessment
    options = reason_options(assessment)
    names = {option.reason.slug: option.reason.name for option in options}
    scored = [option for option in options if option.probability is not None]
    suggested = next((each for each in scored if each.reason.slug == review.suggested), None)
    main = review.suggested if suggested else DISTURBING
    upcoming = queue_for(user, order).exclude(pk=review.pk)[:UPCOMING]
    return desk | {
        "post": show_post(review.revision, assessment, current_policy(), main),
        "options": options,
        "suggested": suggested,
        "upcoming": [(each, names.get(each.suggested)) for each in upcoming],
    }


def _lull(user: User) -> str:
    """Why there is no post to show."""
    waiting = counts(user)
    if waiting.scoring:
        return "scoring"
    return "taken" if waiting.queue else "empty"


def _in_words(decision: Decision) -> str:
    if decision.verdict == Verdict.ACCEPT:
        return "Last post: accepted."
    if decision.verdict == Verdict.ESCALATE:
        return "Last post: escalated to the urgent lane."
    reason = decision.reasons.get()
    case = " A case is open for its author." if reason.concern == Reason.Concern.SAFETY else ""
    return f"Last post: rejected for “{reason.name}”.{case}"
