from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from core.models import ApiKey


class KeyAuthentication(BaseAuthentication):
    schemes = ["bearer"]

    def authenticate(self, request: Request) -> tuple[AnonymousUser, ApiKey]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        secret = secret.strip()
        if scheme.lower() not in self.schemes or not secret or not secret.isprintable():
            raise AuthenticationFailed("Send your API key as 'Authorization: Bearer KEY'.")
        try:
            key = ApiKey.objects.get_from_key(secret)
        except ApiKey.DoesNotExist:
            raise AuthenticationFailed("This API key is wrong or was revoked.") from None
        if key.has_expired:
            raise AuthenticationFailed("This API key has expired.")
        assert isinstance(key, ApiKey)
        return AnonymousUser(), key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
