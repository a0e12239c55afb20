"""Everything that an operator may change comes from the environment; see docs/commands.md."""

import os
from importlib.util import find_spec
from pathlib import Path

from experiment.project import environment
from experiment.project.appearance import UNFOLD  # noqa: F401
from seeding.relevance import encoder_source

TAGSEED_HOME = environment.home()
_url = environment.public_url()
TAGSEED_URL = _url.geturl()
TAGSEED_PROXIES = environment.proxies()
TAGSEED_DOWNLOAD_URL = os.environ.get("TAGSEED_DOWNLOAD_URL", "")
TAGSEED_ENCODER = encoder_source()
STUDY_ANSWERS = "analytics.relevance.answers"
TAGSEED_TMDB_URL = os.environ.get("TAGSEED_TMDB_URL") or "https://api.themoviedb.org/3"
REDIS_URL = environment.redis_url()
# Compiled loops are kept here, as the installation may be read-only.
os.environ.setdefault("NUMBA_CACHE_DIR", str(TAGSEED_HOME / "cache" / "numba"))

DEBUG = False
TAGSEED_BUCKET = environment.bucket()
# With a bucket, this is a copy of the key there; see experiment/storage/secret_key.py.
SECRET_KEY_FILE = TAGSEED_HOME / ("cache/secret-key" if TAGSEED_BUCKET else "secret-key")
SECRET_KEY = environment.secret_key(SECRET_KEY_FILE)
DATABASES = {"default": environment.database(TAGSEED_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "experiment.project.urls"
USE_I18N = False
TIME_ZONE = "UTC"

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads its pages, so commands need not
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "experiment.limits",
    "experiment.storage",
    "experiment.jobs",
    "experiment.catalogue",
    "experiment.community",
    "experiment.studies",
    "experiment.campaigns",
    "experiment.accounts",
    "experiment.api",
    "analytics",
    "experiment.project",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "experiment.project.middleware.static_files.StaticFilesMiddleware",
    "experiment.project.middleware.content_policy.ContentPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "experiment.project.middleware.upload_size.limit_uploads",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "experiment.project.middleware.storage_errors.StorageErrorMiddleware",
]

USAGE_FLUSH_SECONDS = 5

# Each worker runs these beside its other jobs, so that no import or fit holds them up.
MAIL_JOBS = ["experiment.campaigns.jobs.send_mail", "experiment.accounts.passwords.mail_resets"]
# Each worker calls these hourly.
CHORES = [
    "experiment.studies.schedule.close_overdue",
    "experiment.studies.retention.reschedule_overdue",
    "experiment.studies.abandonment.wind_up_abandoned",
    "experiment.catalogue.store.remove_unnamed",
]
# Named after the database, so that installations can share a Redis.
JOB_QUEUE = f"tagseed:{DATABASES['default']['NAME']}"
RQ_QUEUES = {
    JOB_QUEUE: {
        "URL": REDIS_URL,
        "DEFAULT_TIMEOUT": -1,
        "SERIALIZER": "rq.serializers.JSONSerializer",
    }
}

_mail = environment.mail_server()
EMAIL_URL = _mail["url"]  # without its credentials; blank if mail cannot be sent
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if EMAIL_URL else 'dummy'}.EmailBackend"
EMAIL_HOST, EMAIL_PORT = _mail["host"], _mail["port"]
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail["user"], _mail["password"]
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail["scheme"] == "smtp+tls", _mail["scheme"] == "smtps"
EMAIL_TIMEOUT = 60
DEFAULT_FROM_EMAIL = environment.mail_sender(EMAIL_HOST, _url.hostname or "")
EMAIL_WEBHOOK_SECRET = environment.webhook_secret()
MAILGUN_WEBHOOK_SIGNING_KEY = os.environ.get("MAILGUN_WEBHOOK_SIGNING_KEY", "")

# A wheel carries the assets beside this file; a checkout has them at its top.
_here = Path(__file__).resolve().parent
_assets = _here if (_here / "templates").is_dir() else _here.parents[1]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static"],
        },
    }
]
_storage = "bucket.BucketStorage" if TAGSEED_BUCKET else "home.HomeStorage"
STORAGES = {
    "default": {"BACKEND": f"experiment.storage.{_storage}", "OPTIONS": TAGSEED_BUCKET},
    "staticfiles": {"BACKEND": "experiment.project.static_addresses.VersionedStorage"},
}
# Each is an open file until the request ends, and macOS allows a process 256.
DATA_UPLOAD_MAX_NUMBER_FILES = 200
STATIC_URL = "/static/"
_plotly = Path(getattr(find_spec("plotly"), "origin", "")).parent
# Not an installed app, which every command would have to import.
_ninja = Path(getattr(find_spec("ninja"), "origin", "")).parent
STATICFILES_DIRS = [_assets / "static", ("plotly", _plotly / "package_data"), _ninja / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600

ALLOWED_HOSTS = [_url.hostname, *environment.LOOPBACK_HOSTS]
CSRF_TRUSTED_ORIGINS = [TAGSEED_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _url.scheme == "https"
if _url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _url.netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz)$"]
    SECURE_HSTS_SECONDS, SECURE_HSTS_INCLUDE_SUBDOMAINS = 365 * 24 * 60 * 60, True
    # Joining the browsers' preload list binds a whole domain for good, so is its owner's decision.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
AUTHENTICATION_BACKENDS = ["experiment.accounts.permissions.ResearcherBackend"]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "connect-src": ["'self'"],
        "img-src": ["'self'", "https:"],  # posters are wherever the data set says
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacting": {
            "()": "experiment.project.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # These would otherwise print through handlers of their own.
    "loggers": {
        name: {"handlers": [], "level": "WARNING", "propagate": True}
        for name in ("django", "_granian", "rq.worker")
    },
}
