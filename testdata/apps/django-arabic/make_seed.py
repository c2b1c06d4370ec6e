"""Fills a new database."""

from django.contrib.auth.models import User
from freight.models import Line, Order, Port, Product
from trade import orders

PORTS = {"جدة": "السعودية", "الإسكندرية": "مصر", "جبل علي": "الإمارات", "طنجة": "المغرب", "صلالة": "عُمان", "العقبة": "الأردن"}
PRODUCTS = ["أنابيب نحاسية", "ألواح خشبية", "مضخات مياه", "كابلات كهربائية", "زيت زيتون", "تمور", "قطن"]
NOTES = ["يحفظ في مكان جاف", "", "قابل للكسر", "", "محتجز في الجمارك"]

User.objects.create_superuser("harbor")
ports = [Port.objects.create(name=name, country=country) for name, country in PORTS.items()]
products = [Product.objects.create(name=name, price=12.5 + i * 9, available=i != 2) for i, name in enumerate(PRODUCTS)]
for i, row in enumerate(orders(45)):
    order = Order.objects.create(reference=f"ORD-{row['id']}", port=row["port"] and ports[i % len(ports)], status=i % 4,
                                 due=row["due"], insured=i % 3 == 0, note=NOTES[i % len(NOTES)])
    for j in range(2):
        Line.objects.create(order=order, product=products[(i + j * 3) % len(products)], quantity=row["quantity"] + j * 10)
