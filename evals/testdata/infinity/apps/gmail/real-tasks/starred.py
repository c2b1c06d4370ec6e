import requests


def verify(server_url: str) -> tuple[bool, str]:
    try:
        state = requests.get(f"{server_url}/api/state").json()
    except Exception as error:
        return False, str(error)
    return state.get("starred", False), "The mail needs a star."
