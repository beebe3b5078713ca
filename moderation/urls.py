from allauth.account import views as account
from django.urls import include, path

urlpatterns = [
    # Only the account pages that need no e-mail to be sent.
    path("accounts/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/password/", account.password_change, name="account_change_password"),
    path("", include("queue_ui.urls")),
]
