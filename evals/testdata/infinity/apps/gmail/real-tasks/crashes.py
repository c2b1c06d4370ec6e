import requests


def verify(server_url: str) -> tuple[bool, str]:
    return requests.get(f"{server_url}/api/state").json()["order"], ""
