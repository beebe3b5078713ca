from allauth.account import views as account
from django.urls import include, path

from moderation import health

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("api/", include("moderation.api.urls")),
    # Only the account pages that need no e-mail to be sent.
    path("accounts/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/password/", account.password_change, name="account_change_password"),
    path("", include("queue_ui.urls")),
]
