"""Send items, and read what became of them."""

import time
from typing import Any

from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.actions.intake import Arrival, receive
from moderation.api.keys import source_of
from moderation.api.parsing import parse_submissions
from moderation.jobs.bell import work_done
from moderation.models import Policy, Priority, Revision, Scoring
from moderation.queries.items import revisions_with_outcomes, status_of
from moderation.queries.policy import current_policy
from moderation.refusals import Refused
from moderation.results import describe_assessment
from moderation.submissions import clean_name

# A longer list is a backlog, which must not delay the post that someone has just written.
MAX_LIVE_ITEMS = 20
# Under the minute after which most proxies give up.
WAIT_SECONDS = 50


class Items(APIView):
    def post(self, request: Request) -> Response:
        wait = request.query_params.get("wait", "false").lower()
        if wait not in ("true", "1", "false", "0"):
            raise Refused("invalid_field", '"wait" must be true or false.')
        if request.stream is None:
            raise Refused("invalid_json", "The body is empty. Send an item, or a list, as JSON.")
        submissions = parse_submissions(request.data)
        priority = Priority.LIVE if len(submissions) <= MAX_LIVE_ITEMS else Priority.BATCH
        receipts = receive(source=source_of(request), submissions=submissions, priority=priority)
        revision_ids = [receipt.revision_id for receipt in receipts]
        if wait in ("true", "1"):
            _wait_for_scoring(revision_ids)
        revisions, policy = revisions_with_outcomes().in_bulk(revision_ids), current_policy()
        items = [_describe(revisions[pk], policy) for pk in revision_ids]
        stored = any(receipt.arrival != Arrival.KNOWN for receipt in receipts)
        return Response(
            items if isinstance(request.data, list) else items[0], 201 if stored else 200
        )


@method_decorator(never_cache, name="dispatch")
class OneItem(APIView):
    def get(self, request: Request, external_id: str) -> Response:
        revisions = revisions_with_outcomes().filter(
            item__source=source_of(request),
            item__external_id=clean_name("external_id", external_id),
            is_current=True,
        )
        if (revision := revisions.first()) is None:
            raise Refused("not_found", "This key's source has sent no item with that external_id.")
        return Response(_describe(revision, current_policy()))


def _wait_for_scoring(revision_ids: list[int]) -> None:
    waiting = Revision.objects.filter(pk__in=revision_ids, scoring=Scoring.WAITING)
    deadline = time.monotonic() + WAIT_SECONDS
    rings = work_done.rings
    while waiting.exists() and time.monotonic() < deadline:
        work_done.wait(rings, timeout=0.25)
        rings = work_done.rings


def _describe(revision: Revision, policy: Policy) -> dict[str, Any]:
    external_id, stored, decision = (
        revision.item.external_id,
        revision.assessment,
        revision.decision,
    )
    assessment = stored and describe_assessment(
        external_id,
        stored,
        model=stored.model_version.name,
        passages=stored.passages,
        policy=policy,
    )
    return {
        "external_id": external_id,
        "revision": revision.number,
        "status": status_of(revision),
        "reasons": [reason.slug for reason in decision.reasons.all()] if decision else [],
        "scoring": revision.scoring,
        "assessment": assessment,
    }
