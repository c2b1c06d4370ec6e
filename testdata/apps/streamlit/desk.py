"""A freight desk, built from Streamlit's usual widgets."""

import json
import time
from datetime import date

import pandas as pd
import streamlit as st
from trade import PORTS, PRODUCTS, STATUSES, orders


def record(kind: str, **facts: object) -> None:
    """Streamlit has no API, so graders read these files."""
    with open(f"{kind}.jsonl", "a") as file:
        print(json.dumps(facts, default=str), file=file)


st.set_page_config(page_title="Freight desk", layout="wide")
st.title("Freight desk")

with st.sidebar:
    statuses = st.multiselect("Status", STATUSES, STATUSES[:3])
    low, high = st.slider("Quantity", 0, 500, (0, 400))
    currency = st.radio("Currency", ["EUR", "USD"])
    notes = st.toggle("Show notes", value=True)

table = pd.DataFrame(orders(200))
table = table[table.status.isin(statuses) & table.quantity.between(low, high)]
record("filters", statuses=statuses, quantity=[low, high], ids=table.id.tolist())
quote, listing, booking = st.tabs(["Quote", "Orders", "New order"])

with quote:
    container = st.selectbox("Container", [f"CNT-{number:03}" for number in range(1, 201)])
    tons = st.number_input("Weight in tons", 1, 30, 12)
    if st.button("Calculate quote", type="primary"):
        time.sleep(1.2)  # A slow back end, with no spinner.
        price = tons * 85 + 140
        record("quotes", container=container, tons=tons, currency=currency, price=price)
        st.success(f"Quote for {container}: {price} {currency}")
    left, right = st.columns(2)
    left.metric("Orders", len(table), "+4")
    right.metric("Units", int(table.quantity.sum()), "-120")
    with st.expander("How quotes are made"):
        st.markdown("A fixed fee of **140**, plus **85** for each ton.")

with listing:
    st.dataframe(table if notes else table.drop(columns="note"), hide_index=True)
    st.bar_chart(table.groupby("product").quantity.sum())
    st.table(table.groupby("status").quantity.sum())
    st.download_button("Download CSV", table.to_csv(index=False), "orders.csv")

with booking, st.form("order"):
    reference = st.text_input("Reference")
    product = st.selectbox("Product", PRODUCTS)
    port = st.selectbox("Port", list(PORTS), index=None, placeholder="Choose a port")
    due = st.date_input("Due date", date(2026, 3, 16))
    insured = st.checkbox("Insure the cargo")
    note = st.text_area("Note")
    packing_list = st.file_uploader("Packing list")
    if st.form_submit_button("Place order"):
        if reference and port:
            record("orders", reference=reference, product=product, port=port, due=due, insured=insured, note=note,
                   packing_list=packing_list and packing_list.getvalue().decode(errors="replace"))
            st.success(f"Order {reference}: {product} to {port} by {due}.")
        else:
            st.error("Give a reference and a port.")
