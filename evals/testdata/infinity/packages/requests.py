"""As much of the package requests as verifiers use, so that the tests need only Python."""

import json
from typing import Any
from urllib.error import HTTPError
from urllib.request import urlopen

RequestException = OSError


class Response:
    def __init__(self, status_code: int, body: bytes) -> None:
        self.status_code, self.body = status_code, body

    def json(self) -> Any:
        return json.loads(self.body)


def get(url: str) -> Response:
    try:
        with urlopen(url) as response:
            return Response(response.status, response.read())
    except HTTPError as refusal:
        return Response(refusal.code, refusal.read())
