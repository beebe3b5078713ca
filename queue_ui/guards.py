"""Who reaches a page, and what happens when a sign-in has run out."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from moderation.access import require
from moderation.models import Role, User

View = Callable[..., HttpResponse]


class StaffRequest(HttpRequest):
    """A request that `staff_only` has let through."""

    user: User
    htmx: HtmxDetails


def staff_only(*roles: Role) -> Callable[[View], View]:
    """Admit anyone who holds one of the roles, and send the signed-out to sign in."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if not request.user.is_authenticated:
                return _to_sign_in(request)
            require(request.user, *roles)
            return view(request, **kwargs)

        return guarded

    return guard


def guard_pages(get_response: View) -> View:
    """Middleware for what holds on every page."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # A browser that has dropped its cookies fails the CSRF check before it reaches a view.
        is_forbidden = response.status_code == HTTPStatus.FORBIDDEN
        if is_forbidden and HtmxDetails(request) and not request.user.is_authenticated:
            response = _to_sign_in(request)
        # Any page may show a post, so no browser or proxy keeps one.
        add_never_cache_headers(response)
        return response

    return respond


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    htmx = HtmxDetails(request)
    if request.method == "POST":
        messages.warning(request, "Your sign-in had expired, so that was not saved.")
    elif not htmx:
        return redirect_to_login(request.get_full_path())
    # Return to the page that was open, not to the address that it called.
    page = urlsplit(htmx.current_url or request.headers.get("Referer", "/"))
    response = redirect_to_login(page._replace(scheme="", netloc="").geturl())
    # htmx would follow a redirect and put the sign-in page in the post's place.
    return HttpResponseClientRedirect(response.url) if htmx else response
