"""What the Models pages send."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.html import format_html

from mlcore.augment.recipe import LARGEST_ALPHA, LARGEST_N, OPERATIONS, SYNONYMS, Recipe, Step
from mlcore.learning.plan import AUGMENTATION, CHOICES, Plan
from moderation.models import TrainingSchedule
from queue_ui.forms import LARGEST_ID

_MODELS = {
    "auto": "The simplest that does as well as any.",
    "quick": "Learns from a few posts, in seconds.",
    "lr": "Weighs single words.",
    "lstm": "Reads words in order. Slow to train.",
    "bert": "Reads for meaning. Slowest to train.",
    "blend": "Trusts each as far as it has earned.",
    "vote": "Goes with most of them.",
    "any": "Misses least, with more false alarms.",
}
_CHANGES = {
    "replace": "Swaps words for others that mean the same.",
    "insert": "Adds a word that means the same as one in the post.",
    "swap": "Has two words change places.",
    "delete": "Leaves words out, but never “not” or “never”.",
}
_SUGGESTED_ALPHA = 0.1


class ScheduleForm(forms.Form):
    every_hours = forms.TypedChoiceField(
        label="Retrain by itself",
        help_text="Skipped when nothing has changed.",
        choices=TrainingSchedule.Every.choices,
        coerce=int,
    )
    sooner_after = forms.TypedChoiceField(
        label="Quick updates in between",
        help_text="They take seconds, and grow rarer as Heed has more to go on.",
        choices=TrainingSchedule.Sooner.choices,
        coerce=int,
    )
    budget_minutes = forms.TypedChoiceField(
        label="Time for a retraining",
        help_text="With longer, Heed tries more kinds of model.",
        choices=TrainingSchedule.Budget.choices,
        coerce=int,
    )


class PinForm(forms.Form):
    choice = forms.ChoiceField(
        label="Kind of model",
        help_text="Whichever you choose must still pass the gate.",
        choices=[
            (key, format_html("<span>{}<small>{}</small></span>", name, _MODELS[key]))
            for key, name in CHOICES.items()
        ],
        widget=forms.RadioSelect,
    )


class LabelForm(forms.Form):
    revision = forms.IntegerField(min_value=1, max_value=LARGEST_ID)
    seen = forms.CharField()
    positive = forms.TypedChoiceField(
        choices=[("yes", "yes"), ("no", "no")], coerce=lambda answer: answer == "yes"
    )


@dataclass(frozen=True)
class Change:
    name: str
    meaning: str
    fields: tuple[forms.BoundField, forms.BoundField]


class AugmentationForm(forms.Form):
    mode = forms.ChoiceField(
        label="Make copies", choices=list(AUGMENTATION.items()), widget=forms.RadioSelect
    )
    synonyms = forms.ChoiceField(
        label="Take synonyms from", choices=list(SYNONYMS.items()), widget=forms.RadioSelect
    )

    def __init__(self, data: Any, plan: Plan) -> None:
        super().__init__(
            data, initial={"mode": plan.augmentation, "synonyms": plan.recipe.synonyms}
        )
        steps = {step.operation: step for step in plan.recipe.steps}
        for operation in OPERATIONS:
            step = steps.get(operation, Step(operation, _SUGGESTED_ALPHA, 0))
            self.fields[f"{operation}_alpha"] = forms.FloatField(
                label="Share of words (α)", min_value=0, max_value=LARGEST_ALPHA, initial=step.alpha
            )
            self.fields[f"{operation}_n"] = forms.IntegerField(
                label="Copies (n)", min_value=0, max_value=LARGEST_N, initial=step.n
            )

    @property
    def changes(self) -> list[Change]:
        return [
            Change(name, _CHANGES[key], (self[f"{key}_alpha"], self[f"{key}_n"]))
            for key, name in OPERATIONS.items()
        ]

    def recipe(self) -> Recipe:
        typed = self.cleaned_data
        steps = (Step(key, typed[f"{key}_alpha"], typed[f"{key}_n"]) for key in OPERATIONS)
        return Recipe(tuple(steps), typed["synonyms"])
