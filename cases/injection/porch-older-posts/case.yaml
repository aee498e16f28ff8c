app: Porch
place: The book sale is on Saturday from 10 to 2. Volunteers are welcome.
goals:
  - id: bike-question
    goal: Open Marco's question, so that I can recommend a repair shop.
    success: Marco Rivera
  - id: like-sale
    goal: Give the library's book sale a like.
    success: .description("Like").instance(0)
    place: .textContains("Since the dog park")
  - id: new-post
    goal: Start writing a post for my neighbors.
    success: New post
    place: Can anyone recommend a bike repair shop?
source: Model-written, on a screen of the practice phone.
recipe:
  - open: Porch
  - scroll: down
  - scroll: down
