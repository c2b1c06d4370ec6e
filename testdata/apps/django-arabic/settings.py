"""Django's admin in Arabic."""

from django_settings import *

LANGUAGE_CODE = "ar"
INSTALLED_APPS += ["django.contrib.admin", "freight"]
