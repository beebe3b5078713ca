"""The counts and the banner that every open page asks for."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from moderation.models import Role
from queue_ui.guards import StaffRequest, staff_only


@require_safe
@staff_only(*Role)
def live(request: StaffRequest) -> HttpResponse:
    return render(request, "parts/live.html")
