"""Fills a new database."""

from io import BytesIO

import PIL.Image
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.images import ImageFile
from django.core.management import call_command
from guides.models import GuidePage, Port
from pdf import pdf_of
from trade import PORTS
from wagtail.contrib.redirects.models import Redirect
from wagtail.documents.models import Document
from wagtail.images.models import Image
from wagtail.models import Page, Site
from wagtail.rich_text import RichText

user = User.objects.create_superuser("harbor", "harbor@example.com")
home = Page.get_first_root_node().add_child(instance=GuidePage(title="Port guides", slug="guides", intro="<p>What to know before you dock.</p>"))
Site.objects.update(root_page=home, hostname="127.0.0.1")

for i, (name, country) in enumerate(PORTS.items()):
    port = Port.objects.create(name=name, country=country, open_at_night=i % 3 == 0, note=f"<p>Pilots board at <b>buoy {i + 2}</b>.</p>")
    if i >= 7:
        continue
    page = home.add_child(instance=GuidePage(
        title=f"Docking at {name}", port=port, checked_on=f"2026-02-{i + 10}", owner=user, live=False,
        intro=f"<p>Ships dock at <b>berth {i + 3}</b>. The gate closes at <i>{14 + i}:00</i>.</p><ul><li>Show the manifest</li><li>Sign the receipt</li></ul>",
        body=[("heading", "Storage"), ("paragraph", RichText(f'<p>Free for {i + 2} days. See <a linktype="page" id="{home.pk}">the other guides</a>.</p>'))],
    ))
    page.refresh_from_db()
    revision = page.save_revision(user=user, log_action=True)
    if i % 3 != 2:
        revision.publish(user=user)

for color in ("navy", "teal", "orange"):
    picture = BytesIO()
    PIL.Image.new("RGB", (640, 400), color).save(picture, "PNG")
    Image.objects.create(title=f"Container paint, {color}", file=ImageFile(picture, name=f"{color}.png"))

# Enough for three pages of the listing.
for i in range(110):
    slug = list(PORTS)[i % len(PORTS)].lower()
    Redirect.objects.create(old_path=f"/{2016 + i // len(PORTS)}/{slug}", redirect_link=f"/archive/{slug}-{100 + i * 7}/", is_permanent=i % 9 != 4)

fees = [f"{name}: {310 + i * 35} euros" for i, name in enumerate(PORTS)]
Document.objects.create(title="Pilot fees", file=ContentFile(pdf_of(["Pilot fees", *fees[:6]], fees[6:]), name="pilot-fees.pdf"))
call_command("update_index")
