"""A Wagtail site of guides to ports."""

import os

from django_settings import *

INSTALLED_APPS += ["guides", "taggit", "modelcluster", "wagtail"] + [
    f"wagtail.{app}" for app in ("contrib.redirects", "embeds", "sites", "users", "snippets", "documents", "images", "search", "admin")
]
MEDIA_ROOT = os.path.abspath("media")
MEDIA_URL = "/media/"
WAGTAIL_SITE_NAME = "Port guides"
WAGTAILADMIN_BASE_URL = os.environ.get("SITE_URL", "http://127.0.0.1")
# Each of these would reach another host.
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAILEMBEDS_FINDERS: list[dict[str, str]] = []
