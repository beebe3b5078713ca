"""What the pages send. Forms only parse: the rules are the actions'."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from moderation.actions.decisions import decide
from moderation.models import Decision, Order, Outcome, Reason, User, Verdict
from moderation.refusals import Refused
from queue_ui.templatetags.heed import percent

LARGEST_ID = 2**63 - 1


@contextmanager
def showing_refusal(form: forms.Form) -> Iterator[None]:
    """Put an action's refusal beside the field that it is about."""
    try:
        yield
    except Refused as refusal:
        form.add_error(refusal.code if refusal.code in form.fields else None, refusal.message)


@contextmanager
def telling_refusal(request: HttpRequest) -> Iterator[None]:
    """Put an action's refusal at the top of the next page."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, refusal.message)


class DecisionForm(forms.Form):
    review = forms.IntegerField(min_value=1, max_value=LARGEST_ID)
    assessment = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    # A button sends one value, so a rejection carries its reason: "reject:spam".
    choice = forms.RegexField(r"^(accept|escalate|reject:.*)\Z")

    def decide(self, actor: User, order: Order | None = None) -> Decision:
        if not self.is_valid():
            raise Refused("no_verdict", "Choose accept, escalate, or a reason to reject the post.")
        verdict, _, slug = self.cleaned_data["choice"].partition(":")
        return decide(
            actor=actor,
            review_id=self.cleaned_data["review"],
            verdict=Verdict(verdict),
            reasons=[slug] if slug else [],
            assessment_id=self.cleaned_data["assessment"],
            order=order,
        )


class CloseCaseForm(forms.Form):
    # The page writes this field itself: after a refusal it must name the version now on screen.
    revision = forms.IntegerField(widget=forms.HiddenInput)
    outcome = forms.ChoiceField(
        choices=Outcome.choices,
        widget=forms.RadioSelect,
        error_messages={"required": "Choose an outcome to close the case."},
    )
    note = forms.CharField(
        label="Note (optional)",
        help_text="What you did, and who you told. Only responders see it.",
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )


class ThresholdField(forms.FloatField):
    """Typed as a percentage, and cleaned to a probability."""

    def prepare_value(self, value: Any) -> Any:
        return percent(value) if isinstance(value, float) else value

    def clean(self, value: Any) -> float:
        return round(float(super().clean(value)) / 100, 10)


class ThresholdForm(forms.Form):
    threshold = ThresholdField(label="Urgent threshold (%)")

    def clean_threshold(self) -> float:
        """The page shows a rounded figure, and saving it untouched must change nothing."""
        typed: float = self.cleaned_data["threshold"]
        current: float = self.initial["threshold"]
        return current if percent(typed) == percent(current) else typed


class ReasonForm(ThresholdForm):
    field_order = ["name", "guidance", "concern", "threshold"]

    name = forms.CharField(help_text="A few words, such as “Medical advice”.")
    guidance = forms.CharField(
        label="Guidance (optional)",
        help_text="What counts and what does not. Moderators see it when Heed suggests the reason.",
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    concern = forms.ChoiceField(
        label="What it is about",
        help_text="Rejecting a post for the author's safety also opens a case.",
        choices=Reason.Concern.choices,
        widget=forms.RadioSelect,
    )
    threshold = ThresholdField(
        label="Threshold (%)", help_text="Heed suggests the reason when it is at least this sure."
    )


class KeyForm(forms.Form):
    name = forms.CharField(
        label="Source",
        help_text="The forum's name. Use the same name again to give it a second key.",
    )


class SetupForm(forms.Form):
    email = forms.EmailField(widget=forms.EmailInput({"autocomplete": "username"}))
    password = forms.CharField(
        help_text="At least 8 characters. A few unrelated words make a good one.",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label="Password again",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"]
        if again != self.cleaned_data.get("password", again):
            raise forms.ValidationError("The two passwords differ. Type them again.")
        return again
