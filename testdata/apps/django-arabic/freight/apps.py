"""The app's name in the admin."""

from django.apps import AppConfig


class FreightConfig(AppConfig):
    name = "freight"
    verbose_name = "الشحن"
