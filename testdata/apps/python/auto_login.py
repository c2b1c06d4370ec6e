"""Django middleware that signs every request in as the first user."""

from collections.abc import Callable

from django.contrib.auth import get_user_model, login
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def middleware(respond: Handler) -> Handler:
    def signed_in(request: HttpRequest) -> HttpResponse:
        if not request.user.is_authenticated:
            login(request, get_user_model().objects.earliest("pk"))
        return respond(request)

    return signed_in
