"""The site's routes."""

from django.conf import settings
from django.http import HttpResponse
from django.urls import include, path
from django.views.static import serve

urlpatterns = [
    path("admin/", include("wagtail.admin.urls")),
    path("documents/", include("wagtail.documents.urls")),
    path("media/<path:path>", serve, {"document_root": settings.MEDIA_ROOT}),
    path("favicon.ico", lambda _request: HttpResponse(status=204)),
    path("", include("wagtail.urls")),
]
