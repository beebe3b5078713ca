"""The urgent lane and its cases, for responders only."""

from http import HTTPStatus
from itertools import groupby

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from mlcore.assessment import DISTURBING
from moderation.access import access_case
from moderation.actions import cases
from moderation.models import Case, Outcome, Role
from moderation.queries.cases import finished_cases, publication_review, revisions_of, urgent_lane
from moderation.queries.policy import reasons_in_force
from moderation.queries.queue import counts
from moderation.refusals import Refused
from queue_ui.forms import CloseCaseForm, DecisionForm
from queue_ui.guards import StaffRequest, staff_only
from queue_ui.posts import show_post

PAGE = 50
FINISHED = 5


@require_safe
@staff_only(Role.RESPONDER)
def lane(request: StaffRequest) -> HttpResponse:
    page = Paginator(urgent_lane(request.user), PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "sections": [(name, list(rows)) for name, rows in groupby(page, _section)],
        "counts": counts(request.user),
        "finished": finished_cases(request.user)[:FINISHED],
    }
    return render(request, "urgent/lane.html" + ("#cases" if request.htmx else ""), context)


@require_safe
@staff_only(Role.RESPONDER)
def case(request: StaffRequest, case_id: int) -> HttpResponse:
    return _case_page(request, case_id, CloseCaseForm())


@require_POST
@staff_only(Role.RESPONDER)
def acknowledge(request: StaffRequest, case_id: int) -> HttpResponse:
    try:
        cases.acknowledge_case(actor=request.user, case_id=case_id)
    except Refused as refusal:
        return _case_page(request, case_id, _draft(request), refusal.message)
    return _stay(request, case_id)


@require_POST
@staff_only(Role.RESPONDER)
def close(request: StaffRequest, case_id: int) -> HttpResponse:
    form = CloseCaseForm(request.POST)
    if not form.is_valid():
        return _case_page(request, case_id, form, "The case is still open. Check the form.")
    try:
        closed = cases.close_case(
            actor=request.user,
            case_id=case_id,
            outcome=Outcome(form.cleaned_data["outcome"]),
            revision_id=form.cleaned_data["revision"],
            note=form.cleaned_data["note"],
        )
    except Refused as refusal:
        return _case_page(request, case_id, form, refusal.message)
    if publication_review(closed):
        messages.success(request, "The case is closed. Now decide whether its post is published.")
        return redirect("case", case_id)
    messages.success(request, f"Case {case_id} is closed.")
    return redirect("urgent")


@require_POST
@staff_only(Role.RESPONDER)
def decide_post(request: StaffRequest, case_id: int) -> HttpResponse:
    is_open = access_case(request.user, case_id).closed_at is None
    try:
        decision = DecisionForm(request.POST).decide(request.user)
    except Refused as refusal:
        return _case_page(request, case_id, _draft(request), refusal.message)
    done = f"The post is {decision.revision.publication}."
    messages.success(request, f"{done} The case is still open." if is_open else done)
    return _stay(request, case_id) if is_open else redirect("urgent")


def _section(case: Case) -> str:
    if case.closed_at:
        return "undecided"
    return "backlog" if case.is_backlog else "waiting"


def _draft(request: StaffRequest) -> CloseCaseForm:
    return CloseCaseForm(initial=request.POST.dict())


def _stay(request: StaffRequest, case_id: int) -> HttpResponse:
    """A redirect would lose a note in progress, and a session is no place to keep one."""
    if request.POST.get("note"):
        return _case_page(request, case_id, _draft(request))
    return redirect("case", case_id)


def _case_page(
    request: StaffRequest, case_id: int, form: CloseCaseForm, problem: str = ""
) -> HttpResponse:
    case = cases.read_case(actor=request.user, case_id=case_id)
    revisions = revisions_of(case)
    causes = {case.revision_id, *case.joined.values_list("pk", flat=True)}
    versions = []
    # What gave cause comes first, so that a reassuring edit cannot push it down the page.
    for revision in sorted(revisions, key=lambda each: (each.pk not in causes, -each.number)):
        at_opening = case.assessment if revision.pk == case.revision_id else None
        post = show_post(revision, at_opening or revision.assessment, case.policy, DISTURBING)
        versions.append((post, revision.pk in causes))
    context = {
        "case": case,
        "versions": versions,
        "current": revisions[-1],
        "review": publication_review(case),
        "reasons": reasons_in_force(),
        "form": form,
        "problem": problem,
    }
    status = HTTPStatus.CONFLICT if problem else HTTPStatus.OK
    return render(request, "urgent/case.html", context, status=status)
