"""Where items come from."""

from django.db import models
from django.utils import timezone


class Source(models.Model):
    class Kind(models.TextChoices):
        MODERATES = "moderates"
        SCREENS = "screens"

    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.MODERATES)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class ApiKey(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="keys")
    # Enough of the key's start for an admin to tell keys apart.
    prefix = models.CharField(max_length=12)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)
