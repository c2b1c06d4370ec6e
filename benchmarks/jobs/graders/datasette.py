"""Jobs in Datasette, graded by the database that it serves."""

from .common import answers, holds_each, query, saved_rows

DATABASE = "freight.db"


def collect_orders(_answer: str) -> None:
    holds_each(saved_rows(), query(DATABASE, "select id, status, quantity, price, note, due from orders"))


def edit_a_query(answer: str) -> None:
    [units] = query(DATABASE, "select sum(quantity) from orders where status = 'Shipped'")
    answers(answer, units)
