"""API keys, for admins."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from moderation.actions.sources import create_key, revoke_key
from moderation.models import ApiKey, Role
from queue_ui.forms import KeyForm, showing_refusal
from queue_ui.guards import StaffRequest, staff_only


def api_url(request: HttpRequest) -> str:
    """Where a forum sends its posts."""
    return request.build_absolute_uri(f"{settings.PUBLIC_URL}/api/v1/items/")


@staff_only(Role.ADMIN)
def keys(request: StaffRequest) -> HttpResponse:
    form, secret = KeyForm(request.POST or None), ""
    if form.is_valid():
        with showing_refusal(form):
            # No redirect follows, since the secret would have to be stored to outlive one.
            secret = create_key(actor=request.user, source_name=form.cleaned_data["name"])
            form = KeyForm()
    listed = ApiKey.objects.select_related("source").order_by("-created_at")
    context = {"keys": listed, "form": form, "secret": secret, "api_url": api_url(request)}
    return render(request, "keys.html", context)


@require_POST
@staff_only(Role.ADMIN)
def revoke(request: StaffRequest, key_id: int) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=key_id)
    revoke_key(actor=request.user, key=key)
    messages.success(request, f"The key {key.prefix}… is revoked.")
    return redirect("keys")
