# yaml-language-server: $schema=./tasks.schema.json
tasks:
  - id: add-to-cart
    url: ./shop/index.html # a file beside this one (served on loopback), or an http(s) URL
    goal: Add the blue kettle to the cart and report the total.
    maxSteps: 8
    check: # all must hold; at least one is required
      answer: 42.50 # compared as a number here, as normalised text if a string
      text: 1 item in your cart # visible on the final page
      url: /shop/cart.html
      js: localStorage.cart !== undefined
    solution: # optional: lets the mock model play the task
      - click: { text: Add to cart, near: Blue kettle }
      - click: { text: Cart }
      - answer: { after: Total }

  - id: read-a-price
    url: ./shop/index.html
    goal: What is the price of the steel toaster?
    weight: 2 # twice as common in your traffic as the other task
    check:
      answer: 58
    solution:
      - answer: { row: Steel toaster, column: Price }
