"""The staff."""

from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    MODERATOR = "moderator"
    RESPONDER = "responder"
    ADMIN = "admin"


class User(AbstractBaseUser):
    """Deactivated, never deleted, so that decisions and audit rows keep their actor."""

    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)
    is_moderator = models.BooleanField(default=False)
    is_responder = models.BooleanField(default=False)
    is_admin = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]
