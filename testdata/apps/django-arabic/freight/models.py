"""Ports, products and orders."""

from django.db import models


class Port(models.Model):
    name = models.CharField("الاسم", max_length=60)
    country = models.CharField("الدولة", max_length=60)

    class Meta:
        verbose_name, verbose_name_plural = "ميناء", "الموانئ"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Product(models.Model):
    name = models.CharField("الاسم", max_length=60)
    price = models.DecimalField("السعر", max_digits=8, decimal_places=2)
    available = models.BooleanField("متوفر", default=True)

    class Meta:
        verbose_name, verbose_name_plural = "منتج", "المنتجات"

    def __str__(self) -> str:
        return self.name


class Order(models.Model):
    reference = models.CharField("رقم الطلب", max_length=20, help_text="يظهر على الفاتورة")
    port = models.ForeignKey(Port, models.SET_NULL, null=True, blank=True, verbose_name="الميناء")
    status = models.IntegerField("الحالة", choices=list(enumerate(["قيد الانتظار", "تم الشحن", "تم التسليم", "ملغى"])), default=0)
    due = models.DateField("تاريخ التسليم")
    insured = models.BooleanField("مؤمَّن", default=False)
    note = models.TextField("ملاحظات", blank=True)

    class Meta:
        verbose_name, verbose_name_plural = "طلب", "الطلبات"

    def __str__(self) -> str:
        return self.reference


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.CASCADE, verbose_name="المنتج")
    quantity = models.PositiveIntegerField("الكمية")

    class Meta:
        verbose_name, verbose_name_plural = "بند", "البنود"

    def __str__(self) -> str:
        return str(self.product)
