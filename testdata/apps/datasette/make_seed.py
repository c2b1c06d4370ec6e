"""Writes freight.db in the current folder."""

import sqlite3

from trade import PORTS, PRODUCTS, orders

with sqlite3.connect("freight.db") as db:
    db.executescript("""
        create table ports (id integer primary key, name text, country text, depth_m real, operator text);
        create table products (id integer primary key, name text, weight_kg real);
        create table orders (id integer primary key, product_id integer references products(id), port_id integer references ports(id),
                             status text, quantity integer, price real, note text, due text);
    """)
    db.executemany("insert into ports values (null, ?, ?, ?, ?)", [
        (name, country, None if i % 4 == 2 else 11 + i / 2, "" if i % 3 == 1 else f"{name} Terminals")
        for i, (name, country) in enumerate(PORTS.items())
    ])
    db.executemany("insert into products values (null, ?, ?)", [(name, None if i == 3 else 0.5 + i * 3) for i, name in enumerate(PRODUCTS)])
    db.executemany("""insert into orders values (:id, (select id from products where name = :product), (select id from ports where name = :port),
                                                 :status, :quantity, :price, :note, :due)""", orders(240))
