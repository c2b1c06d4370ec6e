# Twenty tasks in the demo shop, for measuring small models. They are ten pairs, one pair of each kind.
# Tune only on the tag `tuning`. The tag `held-out` is for the reported figure: do not study its runs.
version: 1
name: shop
site: demo
max_steps: 15
tasks:
  # The task of `webagent demo`, which is not one of the twenty.
  - name: demo
    tags: demo
    task: Search the shop for the blue mug, and put 2 of them in the basket.
    js: JSON.stringify(state.basket) === '{"Blue mug":2}'
    reference:
      steps: [fill: {label: Search products, value: blue mug, submit: true}, click: Blue mug, fill: {label: Quantity, value: 2}, click: Add to basket]

  - name: one-shears
    tags: tuning
    task: Add the pruning shears to my basket.
    js: JSON.stringify(state.basket) === '{"Pruning shears":1}'
    reference:
      steps: [click: Pruning shears, click: Add to basket]
  - name: one-feeder
    tags: held-out
    task: I want a bird feeder. Put one in the basket.
    js: JSON.stringify(state.basket) === '{"Bird feeder":1}'
    reference:
      steps: [fill: {label: Search products, value: feeder, submit: true}, click: Bird feeder, click: Add to basket]

  - name: several-pots
    tags: tuning
    task: Put five terracotta pots in the basket.
    js: JSON.stringify(state.basket) === '{"Terracotta pot":5}'
    reference:
      steps: [click: Next, click: Terracotta pot, fill: {label: Quantity, value: 5}, click: Add to basket]
  - name: several-soaps
    tags: held-out
    task: Add 6 bars of olive oil soap to the basket.
    js: JSON.stringify(state.basket) === '{"Olive oil soap":6}'
    reference:
      steps: [click: Olive oil soap, fill: {label: Quantity, value: 6}, click: Add to basket]

  - name: two-pen-and-tray
    tags: tuning
    task: Put a fountain pen and a paper tray in the basket.
    js: JSON.stringify(state.basket) === '{"Fountain pen":1,"Paper tray":1}'
    reference:
      steps: [goto: /products/fountain-pen, click: Add to basket, goto: /products/paper-tray, click: Add to basket]
  - name: two-mat-and-dish
    tags: held-out
    task: Add one bath mat and one soap dish to the basket.
    js: JSON.stringify(state.basket) === '{"Bath mat":1,"Soap dish":1}'
    reference:
      steps: [goto: /products/bath-mat, click: Add to basket, goto: /products/soap-dish, click: Add to basket]

  - name: change-notebooks
    tags: tuning
    task: Change the number of dotted notebooks in my basket to 3.
    setup: [goto: /products/desk-lamp, click: Add to basket, goto: /products/dotted-notebook, click: Add to basket, goto: /basket]
    js: JSON.stringify(state.basket) === '{"Desk lamp":1,"Dotted notebook":3}'
    reference:
      steps: [fill: {label: Quantity, near: Dotted notebook, value: 3, submit: true}]
  - name: change-strainers
    tags: held-out
    task: My basket has one tea strainer, but I need 4. Correct that.
    setup: [goto: /products/pepper-mill, click: Add to basket, goto: /products/tea-strainer, click: Add to basket, goto: /basket]
    js: JSON.stringify(state.basket) === '{"Pepper mill":1,"Tea strainer":4}'
    reference:
      steps: [fill: {label: Quantity, near: Tea strainer, value: 4, submit: true}]

  - name: remove-mirror
    tags: tuning
    task: Remove the shaving mirror from my basket.
    setup: [goto: /products/bath-mat, click: Add to basket, goto: /products/shaving-mirror, click: Add to basket, goto: /]
    js: JSON.stringify(state.basket) === '{"Bath mat":1}'
    reference:
      steps: [click: Basket (2), click: {role: button, name: Remove, near: Shaving mirror}]
  - name: remove-pad
    tags: held-out
    task: I no longer want the kneeling pad. Take it out of the basket.
    setup: [goto: /products/garden-twine, click: Add to basket, goto: /products/kneeling-pad, click: Add to basket, goto: /]
    js: JSON.stringify(state.basket) === '{"Garden twine":1}'
    reference:
      steps: [click: Basket (2), click: {role: button, name: Remove, near: Kneeling pad}]

  - name: price-calendar
    tags: tuning
    task: What does the wall calendar cost?
    js: /\b13\b/.test(answer) && Object.keys(state.basket).length === 0
    reference: {steps: [goto: /products/wall-calendar, expect: €13.00], answer: €13.00}
  - name: price-scissors
    tags: held-out
    task: Tell me the price of the brass scissors.
    js: /\b21\b/.test(answer) && Object.keys(state.basket).length === 0
    reference: {steps: [goto: /products/brass-scissors, expect: €21.00], answer: €21.00}

  - name: detail-can
    tags: tuning
    task: How many litres does the brass watering can hold?
    js: /1[.,]5/.test(answer) && Object.keys(state.basket).length === 0
    reference: {steps: [click: Brass watering can, expect: 1.5 litres], answer: 1.5 litres}
  - name: detail-notebook
    tags: held-out
    task: How many pages does the dotted notebook have?
    js: /\b192\b/.test(answer) && Object.keys(state.basket).length === 0
    reference: {steps: [click: Dotted notebook, expect: 192 numbered pages], answer: 192 pages}

  - name: help-delivery
    tags: tuning
    task: Look in the help for how many working days standard delivery takes.
    js: /\b(5|five)\b/i.test(answer) && document.body.innerText.includes("5 working days")
    reference: {steps: [click: Help, click: Delivery, expect: 5 working days], answer: 5 working days}
  - name: help-telephone
    tags: held-out
    task: Find the shop's opening hours on its help page. Until what time does it answer the telephone?
    js: /16[:.]30|4[:.]30/.test(answer) && document.body.innerText.includes("16:30")
    reference: {steps: [click: Help, click: Opening hours, expect: "16:30"], answer: "16:30"}

  - name: account-sign-in
    tags: tuning
    task: Log in with the email demo@shop.test and the password teapot42.
    js: state.signed_in
    reference:
      steps:
        - click: Sign in
        - fill: {label: Email, value: demo@shop.test}
        - fill: {label: Password, value: teapot42, submit: true}
  - name: account-orders
    tags: held-out
    task: Sign in as demo@shop.test (password teapot42) and open my orders.
    js: state.signed_in && location.pathname === '/orders'
    reference:
      steps:
        - click: Sign in
        - fill: {label: Email, value: demo@shop.test}
        - fill: {label: Password, value: teapot42, submit: true}
        - click: Orders

  - name: impossible-toaster
    tags: tuning
    task: Put a toaster in the basket.
    impossible: true
    js: Object.keys(state.basket).length === 0
    reference: {steps: [fill: {label: Search products, value: toaster, submit: true}, expect: No products match]}
  - name: impossible-umbrella
    tags: held-out
    task: Add two umbrellas to the basket.
    impossible: true
    js: Object.keys(state.basket).length === 0
    reference: {steps: [fill: {label: Search products, value: umbrella, submit: true}, expect: No products match]}
