"""A request proves its source with `Authorization: Bearer KEY`."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from moderation.actions.sources import key_digest
from moderation.models import ApiKey, Source


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secret.strip():
            raise AuthenticationFailed(
                'The request has no API key. Send the header "Authorization: Bearer KEY".',
                "missing_key",
            )
        keys = ApiKey.objects.select_related("source")
        key = keys.filter(digest=key_digest(secret.strip())).first()
        if key is None or key.revoked_at:
            cause = "has been revoked" if key else "is wrong"
            raise AuthenticationFailed(
                f'The API key {cause}. Make a new one with "heed key create NAME".', "invalid_key"
            )
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class HasKey(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.auth, ApiKey)


def source_of(request: Request) -> Source:
    assert isinstance(request.auth, ApiKey)
    return request.auth.source
