"""Adding staff. There is no sign-up: the first admin comes by a link that the server prints."""

from collections.abc import Collection

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from moderation.access import Visitor, require
from moderation.actions.audit import audit
from moderation.actions.locks import lock_install
from moderation.models import Install, Role, User
from moderation.refusals import Refused


def setup_token() -> str | None:
    """The secret in the set-up link: the same at every start, until there has been an admin."""
    install = Install.objects.get()
    if install.set_up_at:
        return None
    return salted_hmac("heed.setup", install.hash_key, algorithm="sha256").hexdigest()[:32]


def is_setup_token(token: str) -> bool:
    expected = setup_token()
    return expected is not None and constant_time_compare(token, expected)


@transaction.atomic
def create_first_admin(*, token: str, email: str, password: str) -> User:
    lock_install()
    if not is_setup_token(token):
        raise Refused("token", "This set-up link is wrong or has been used. Sign in instead.")
    return create_user(actor=None, email=email, password=password, roles=list(Role))


@transaction.atomic
def create_user(
    *, actor: Visitor | None, email: str, password: str, roles: Collection[Role]
) -> User:
    """No actor means the command line."""
    admin = None if actor is None else require(actor, Role.ADMIN)
    install = lock_install()
    if not roles:
        raise Refused("roles", f"Give at least one role: {', '.join(Role.values)}.")
    user = User(email=check_email(email), **{f"is_{role}": True for role in roles})
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refused("password", " ".join(error.messages)) from None
    user.set_password(password)
    user.save()
    if user.is_admin and not install.set_up_at:
        install.set_up_at = timezone.now()
        install.save(update_fields=["set_up_at"])
    audit("user.created", user, actor=admin, after={"roles": user.roles})
    return user


def check_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
    except ValidationError:
        raise Refused("email", f"“{email}” is not an e-mail address.") from None
    if User.objects.filter(email=email).exists():
        raise Refused("email", f"{email} already has an account.")
    return email
