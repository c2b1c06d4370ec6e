# Tasks whose parts do not depend on each other, for measuring --delegate.
version: 1
name: subtasks
site: demo
max_steps: 10
tasks:
  - name: two-facts
    task: Find out how much the cast iron pan weighs, and within how many days I can return something.
    js: /2\.3 ?k/.test(answer) && /\b45\b/.test(answer)
    reference:
      steps: [click: Cast iron pan, expect: Weighs 2.3 kg, click: Help, click: Returns, expect: within 45 days]
      answer: 2.3 kg, and 45 days
  - name: two-facts-spelt-out
    task: "Do these two independent subtasks and give both answers. 1: Find out how much the cast iron pan weighs. 2: Find out within how many days I can return something."
    js: /2\.3 ?k/.test(answer) && /\b45\b/.test(answer)
    reference:
      steps: [click: Cast iron pan, expect: Weighs 2.3 kg, click: Help, click: Returns, expect: within 45 days]
      answer: 2.3 kg, and 45 days
  - name: two-products
    task: Put one desk lamp and one cast iron pan in the basket.
    js: JSON.stringify(state.basket) === '{"Cast iron pan":1,"Desk lamp":1}'
    reference:
      steps: [click: Desk lamp, click: Add to basket, goto: /, click: Cast iron pan, click: Add to basket]
