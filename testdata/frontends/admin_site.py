"""Serves Django's admin on a free loopback port and prints its address. The argument is the database file."""

import sys

import django
from django.conf import settings

settings.configure(
    SECRET_KEY="only for tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}},
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],  # The default is slow on purpose.
    INSTALLED_APPS=[f"django.contrib.{app}" for app in ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ]},
    }],
)
django.setup()

# These can be imported only once Django is set up.
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse, JsonResponse
from django.urls import path


def groups(_request):
    return JsonResponse({group.name: sorted(p.codename for p in group.permissions.all()) for group in Group.objects.order_by("name")})


urlpatterns = [
    path("admin/", admin.site.urls),
    path("groups", groups),
    path("favicon.ico", lambda _request: HttpResponse(status=204)),
]

call_command("migrate", verbosity=0)
User.objects.create_superuser("ada", password="test-password")
for name in ("Auditors", "Interns"):
    Group.objects.create(name=name)
run("127.0.0.1", 0, StaticFilesHandler(get_wsgi_application()), threading=True,
    on_bind=lambda port: print(f"http://127.0.0.1:{port}", flush=True))
