"""A kind of page and a kind of snippet."""

from django.db import models
from wagtail import blocks
from wagtail.fields import RichTextField, StreamField
from wagtail.images.blocks import ImageChooserBlock
from wagtail.models import Page
from wagtail.snippets.models import register_snippet
from wagtail.snippets.views.snippets import SnippetViewSet


class Port(models.Model):
    name = models.CharField(max_length=60)
    country = models.CharField(max_length=60)
    open_at_night = models.BooleanField(default=False)
    note = RichTextField(blank=True)

    panels = ["name", "country", "open_at_night", "note"]

    def __str__(self) -> str:
        return self.name


@register_snippet
class Ports(SnippetViewSet):
    model = Port
    list_display = ["name", "country", "open_at_night"]
    list_filter = ["open_at_night"]


class GuidePage(Page):
    checked_on = models.DateField(null=True, blank=True)
    port = models.ForeignKey(Port, models.SET_NULL, null=True, blank=True)
    intro = RichTextField(blank=True)
    body = StreamField([("heading", blocks.CharBlock()), ("paragraph", blocks.RichTextBlock()), ("image", ImageChooserBlock())], blank=True)

    content_panels = Page.content_panels + ["intro", "checked_on", "port", "body"]
