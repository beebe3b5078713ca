"""Checks for a supervisor or a load balancer. They need no sign-in, so they give no detail."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from moderation.queries.scorer import scorer_state


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"state": "up"})


@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    scorer = scorer_state()
    return JsonResponse({"state": scorer.state}, status=200 if scorer.ready else 503)
