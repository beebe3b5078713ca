"""Settings. All are optional and come from the environment; docs/commands.md lists them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from moderation.data_folder import database_file, open_data_folder

django_stubs_ext.monkeypatch()
env = environ.Env()

DATA_DIR = Path(env.str("HEED_DATA_DIR", "") or user_data_dir("heed")).expanduser().resolve()
SECRET_KEY = open_data_folder(DATA_DIR)
DEBUG = False

BERT_MODEL: str | None = env.str("HEED_BERT_MODEL", "") or None
_glove: str = env.str("HEED_GLOVE_FILE", "")
GLOVE_FILE = Path(_glove).expanduser() if _glove else None

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
PUBLIC_URL: str = env.str("HEED_PUBLIC_URL", "").rstrip("/")
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
        raise ImproperlyConfigured(
            f"HEED_PUBLIC_URL is {PUBLIC_URL!r}. Give a scheme and a host with no path, "
            "such as https://heed.example.org."
        )
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"

_database: dict[str, Any] = (
    env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": database_file(DATA_DIR)}
)
if not _database.get("ENGINE"):
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME.")
if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        # SQLite ignores its time-out when a reading transaction starts to write.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # FULL, so that an acknowledged post survives a power cut too.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
DATABASES = {"default": {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, **_database}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "queue_ui",
    "moderation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "queue_ui.guards.guard_pages",
]
ROOT_URLCONF = "moderation.urls"

# A wheel carries these two folders inside queue_ui, where Django finds them by itself.
_checkout = [root for root in [Path(__file__).parent.parent] if (root / "manage.py").exists()]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [root / "templates" for root in _checkout],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [root / "static" for root in _checkout]
WHITENOISE_USE_FINDERS = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

AUTH_USER_MODEL = "moderation.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 12 * 60 * 60
ACCOUNT_ADAPTER = "moderation.accounts.InvitationOnlyAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SESSION_REMEMBER = False
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None

DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["moderation.api.keys.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["moderation.api.keys.HasKey"],
    "DEFAULT_PARSER_CLASSES": ["moderation.api.parsing.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "moderation.api.errors.error_response",
    "NUM_PROXIES": 0,
    "URL_FORMAT_OVERRIDE": None,
}

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "textless": {
            "class": "moderation.logs.TextlessFormatter",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "filters": {
        # The cause of a 503 is logged once, not at every poll of /readyz.
        "unexplained": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) != 503,
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "textless"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "moderation": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": ["unexplained"]},
        "waitress.queue": {"level": "ERROR"},
    },
}
