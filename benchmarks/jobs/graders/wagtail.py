"""Jobs in Wagtail, graded by its database and its media folder."""

import re

from .common import DATA, GIVEN, answers, holds_each, query, same, saved_rows

DATABASE = "db.sqlite3"
INTRO = "<p>Ships dock at <b>berth 3</b>. The gate closes at <i>14:00</i>.</p><ul><li>Show the manifest</li><li>Sign the receipt</li></ul>"


def intro_reads(wanted: str) -> None:
    """Compares the published intro of the guide to Antwerp, without the keys that Draftail gives each block."""
    [intro] = query(DATABASE, "select intro from guides_guidepage where page_ptr_id = 4")
    same("the published intro", re.sub(r' data-block-key="\w+"', "", intro), wanted)


def change_a_word(_answer: str) -> None:
    intro_reads(INTRO.replace("14:00", "15:30"))


def add_an_item(_answer: str) -> None:
    intro_reads(INTRO.replace("</ul>", "<li>Pay the dues</li></ul>"))


def make_bold(_answer: str) -> None:
    intro_reads(INTRO.replace("manifest", "<b>manifest</b>"))


def make_a_link(_answer: str) -> None:
    intro_reads(INTRO.replace("receipt", '<a href="https://example.com/receipts">receipt</a>'))


def read_a_pdf(answer: str) -> None:
    answers(answer, 660)


def read_an_export(answer: str) -> None:
    [count] = query(DATABASE, "select count(*) from wagtailredirects_redirect where not is_permanent")
    answers(answer, count)


def collect_redirects(_answer: str) -> None:
    holds_each(saved_rows(), query(DATABASE, "select old_path, redirect_link from wagtailredirects_redirect"))


def upload_a_document(_answer: str) -> None:
    stored = query(DATABASE, "select file from wagtaildocs_document where title != 'Pilot fees'")
    same("the new documents", [(DATA / "media" / file).read_text() for file in stored], [(GIVEN / "manifest.csv").read_text()])


def delete_a_range(_answer: str) -> None:
    same("the ports", query(DATABASE, "select name from guides_port order by id"),
         ["Antwerp", "Auckland", "Busan", "Colombo", "Durban", "Genoa", "Hamburg", "Valencia"])
