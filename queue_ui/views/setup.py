"""The one-time link that creates the first admin."""

from http import HTTPStatus

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation.actions.users import create_first_admin, is_setup_token
from queue_ui.forms import SetupForm, showing_refusal


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "setup_used.html", status=HTTPStatus.NOT_FOUND)
    form = SetupForm(request.POST or None)
    if form.is_valid():
        with showing_refusal(form):
            email, password = form.cleaned_data["email"], form.cleaned_data["password"]
            login(request, create_first_admin(token=token, email=email, password=password))
            return redirect("queue")
    return render(request, "setup.html", {"form": form})
