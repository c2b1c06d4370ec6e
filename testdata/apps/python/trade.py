"""The same made-up trade data for every Python app."""

from datetime import date, timedelta
from typing import Any

PORTS = {
    "Antwerp": "Belgium", "Auckland": "New Zealand", "Busan": "South Korea", "Colombo": "Sri Lanka", "Durban": "South Africa",
    "Genoa": "Italy", "Hamburg": "Germany", "Lagos": "Nigeria", "Osaka": "Japan", "Piraeus": "Greece", "Santos": "Brazil", "Valencia": "Spain",
}
PRODUCTS = ["Hex bolts", "Wing nuts", "Copper pipe", "Ball valves", "Cable reels", "Fuse boxes", "Oak planks", "Pine beams"]
STATUSES = ["Pending", "Packed", "Shipped", "Delivered", "Cancelled"]
NOTES = ["Keep dry", None, "Fragile", None, None, "Call before delivery", "Held at customs"]


def orders(count: int) -> list[dict[str, Any]]:
    return [{
        "id": 1001 + i,
        "product": PRODUCTS[i * 5 % len(PRODUCTS)],
        "port": None if i % 9 == 4 else list(PORTS)[i * 7 % len(PORTS)],
        "status": STATUSES[(i * 3 + i // 7) % len(STATUSES)],
        "quantity": 5 + i * 37 % 480,
        "price": (250 + i * 731 % 9000) / 100,
        "due": str(date(2026, 3, 1) + timedelta(i * 11 % 120)),
        "note": NOTES[i % len(NOTES)],
    } for i in range(count)]
