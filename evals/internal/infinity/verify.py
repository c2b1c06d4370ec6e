"""Runs one verifier of WebArena-Infinity, and prints its verdict. Whatever keeps it from giving one ends this with an error."""

import json
import os
import runpy
import sys
from typing import Any

import requests

plain_get = requests.get


def get_or_exit(url: str, **options: Any) -> requests.Response:
    """Verifiers report a state that they could not read as a failed task. SystemExit gets past their `except Exception`."""
    try:
        response = plain_get(url, **options)
    except requests.RequestException as error:
        sys.exit(f"the app's state could not be read: {type(error).__name__}")
    if response.status_code != 200:
        sys.exit(f"the app answered {response.status_code} for its state, which its page may never have sent")
    return response


def main() -> None:
    requests.get = get_or_exit
    verify = runpy.run_path(sys.argv[1])["verify"]
    passed, reason = verify(f"{os.environ['WEBAGENT_URL']}/{os.environ['INFINITY_KEY']}")
    if not isinstance(passed, bool):
        sys.exit(f"the verifier returned {passed!r}, not True or False")
    print("\n" + json.dumps({"passed": passed, "reason": str(reason)}))


main()
