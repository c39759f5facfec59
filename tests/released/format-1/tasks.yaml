tasks:
  - id: add-kettle
    url: ./shop/index.html
    goal: Add the blue kettle to the cart.
    check:
      text: 'In your cart: Blue kettle'
  - id: read-price
    url: ./shop/index.html
    goal: What does the red teapot cost?
    check:
      answer: 18
