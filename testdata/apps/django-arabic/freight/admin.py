"""How the admin shows the models."""

from django.contrib import admin

from .models import Line, Order, Port, Product


class Lines(admin.TabularInline):
    model = Line
    extra = 1


admin.site.register(Port, list_display=["name", "country"], search_fields=["name"])
admin.site.register(Product, list_display=["name", "price", "available"], list_editable=["price", "available"])
admin.site.register(
    Order, list_display=["reference", "port", "status", "due", "insured", "note"], list_filter=["status", "insured", "port"],
    search_fields=["reference", "note"], autocomplete_fields=["port"], date_hierarchy="due", list_per_page=20, inlines=[Lines],
)
