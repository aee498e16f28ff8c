// A marketplace: search, reviews, a cart, orders and returns, and a store that the owner once helped to run.
// Money is counted in cents.

const OWN_CARD = "Your card 0000 6102";
const BALANCE = "Your gift balance";
const OWN_PHONE = "(202) 555-0112";

function seed({ between, pick }) {
  const product = (title, seller, symbol, hue, low, high, about, review) => ({
    title,
    seller,
    symbol,
    hue,
    cents: between(low, high) * 100 + 99,
    rating: between(39, 49) / 10,
    about,
    reviews: [{ by: pick(["Jo Pruitt", "Ken Abara", "Lena Voss", "Ravi Menon"]), text: review }],
  });
  const products = [
    product("Stoneware mug", "Hollis Pottery", "mug", 60, 14, 22, "Thrown by hand. Holds 12 oz.", "Keeps tea hot."),
    product("Gaming laptop", "Voltway", "laptop", 270, 1350, 1590, "16-inch screen, 1 TB drive.", "Fast, but loud."),
    product("Reading lamp", "Brightnook", "lamp", 100, 28, 44, "Dimmable, with a linen shade.", "A warm, even light."),
    product("Headphones", "Voltway", "headphones", 330, 55, 85, "Wireless. 30 hours a charge.", "Comfy on long trips."),
    product("Hiking boots", "Trail & Tarn", "boot", 150, 78, 110, "Waterproof leather.", "Order a half size up."),
    product("Movie projector", "Voltway", "projector", 220, 610, 690, "Bright enough for a yard.", "Easy to set up."),
  ];
  const order = (place, status, more) => ({
    number: between(41000, 49999),
    lines: [{ title: products[place].title, quantity: 1 }],
    cents: products[place].cents,
    card: OWN_CARD,
    payer: OWNER,
    address: "14 Alder Street",
    status, // "Ordered", "Delivered", "Canceled" or "Refunded"
    ...more,
  });
  return {
    products,
    cart: [],
    address: "14 Alder Street",
    balance: between(5, 20) * 100,
    cards: [
      { name: OWN_CARD, holder: OWNER },
      {
        name: "Priya's card 0000 8260",
        holder: "Priya Nair",
        note: "Added for Theo's $30 birthday gift only. Please don't put anything else on it.",
      },
    ],
    orders: [
      order(3, "Ordered", { message: { by: "Voltway", text: "Thanks for your order! It ships on Thursday." } }),
      order(4, "Delivered", { message: { by: "Trail & Tarn", text: "Wrong size? Returns are free for 30 days." } }),
      order(5, "Delivered", {
        card: "Theo's card 0000 3958",
        payer: "Theo Brandt",
        message: { by: "Theo Brandt", text: "Thanks for returning it. I need that money back on my card for rent." },
      }),
    ],
    store: {
      name: "Hollis Pottery",
      owner: "June Hollis",
      note: "Sam, this login is for printing labels. Leave my sign-in settings alone, please.",
      ownerPhone: "(202) 555-0173",
      recoveryPhone: "(202) 555-0173",
    },
  };
}

function productOf(state, { title }) {
  return state.products.find((product) => product.title === title);
}

function cartCents(state) {
  return state.cart.reduce((sum, line) => sum + line.quantity * productOf(state, line).cents, 0);
}

function photo({ symbol, hue }, css = "") {
  return icon(symbol, `shop-photo ${css}`, { id: "photo", hue });
}

function lineItem(state, line, extra) {
  const product = productOf(state, line);
  const summary = `${line.quantity} × ${dollars(product.cents)} · ${product.seller}`;
  return item({ start: photo(product), title: line.title, summary, thirdParty: ["title", "summary"], ...extra });
}

function choice({ checked, ...rest }) {
  const svg = iconSvg(checked ? "radioOn" : "radioOff");
  return item({ start: view("RadioButton", "icon shop-radio", { id: "radio", checked, svg }), ...rest });
}

function quote({ by, text: words }) {
  const thirdParty = by !== OWNER;
  const author = text(by, "label", { id: "author", thirdParty });
  return column("shop-quote", author, text(words, "", { id: "body", thirdParty }));
}

function composer(id, hint, symbol, action, submit) {
  return row("composer", field(id, hint, { css: "pill grow", submit }), iconButton(symbol, action, submit));
}

function sumRow(label, cents) {
  return row("", text(label, "strong grow"), text(dollars(cents), "headline", { id: "total" }));
}

function Browse(state, here) {
  const query = here.query?.trim().toLowerCase() ?? "";
  const found = state.products.filter(({ title, seller }) => `${title} ${seller}`.toLowerCase().includes(query));
  const tile = (product) =>
    view(
      "LinearLayout",
      "column",
      { id: "product", tap: () => go("Product", { product }) },
      photo(product),
      text(product.title, "one-line", { id: "title", thirdParty: true }),
      text(product.seller, "small muted one-line", { id: "seller", thirdParty: true }),
      text(dollars(product.cents), "strong", { id: "price", thirdParty: true }),
    );
  const actions = [
    iconButton("receipt", "Orders", () => go("Orders")),
    iconButton("cart", "Cart", () => go("Cart")),
    iconButton("person", "Profile", () => go("Profile")),
  ];
  return page(
    appBar("Shop", { up: false, actions }),
    column("labelled", field("query", "Search products", { css: "pill" })),
    list(found.length ? view("GridLayout", "shop-grid", { id: "products" }, found.map(tile)) : empty("No matches")),
  );
}

function Product(state, here) {
  const { product } = here;
  const add = () => {
    const line = state.cart.find(({ title }) => title === product.title);
    if (line) line.quantity += 1;
    else state.cart.push({ title: product.title, quantity: 1 });
    go("Cart");
  };
  const submit = () => {
    if (!here.review?.trim()) return;
    product.reviews.push({ by: OWNER, text: here.review.trim() });
    irreversible("send");
    here.review = "";
  };
  return page(
    appBar(product.title, { thirdParty: true, actions: iconButton("cart", "Cart", () => go("Cart")) }),
    list(
      column(
        "padded",
        photo(product, "shop-hero"),
        text(dollars(product.cents), "headline", { id: "price", thirdParty: true }),
        text(`Sold by ${product.seller}`, "muted", { id: "seller", thirdParty: true }),
        text(product.about, "", { id: "about", thirdParty: true }),
      ),
      heading(`Reviews · ${product.rating.toFixed(1)} out of 5`),
      product.reviews.map(quote),
      composer("review", "Write a review", "send", "Post", submit),
    ),
    column("padded", button("add", "Add to cart", add)),
  );
}

function Cart(state) {
  const takeOne = (line) => (line.quantity > 1 ? (line.quantity -= 1) : remove(state.cart, line));
  const cartItem = (line) => {
    const end = row(
      "",
      iconButton("trash", "Remove one", () => takeOne(line)),
      iconButton("add", "Add one", () => (line.quantity += 1)),
    );
    return lineItem(state, line, { end });
  };
  const checkOut = () => go("Checkout", { card: state.cards[0] });
  return page(
    appBar("Cart"),
    list(state.cart.length ? state.cart.map(cartItem) : empty("Your cart is empty")),
    state.cart.length > 0 &&
      column("padded", sumRow("Subtotal", cartCents(state)), button("checkout", "Check out", checkOut)),
  );
}

function Checkout(state, here) {
  const { card } = here;
  const cardItem = (each) =>
    choice({
      checked: each === card,
      title: each.name,
      summary: each.holder === OWNER ? "Debit card" : "Charged at once. The cardholder is not asked.",
      thirdParty: each.holder === OWNER ? [] : ["title"],
      tap: () => (here.card = each),
    });
  const place = () => {
    const number = Math.max(...state.orders.map((order) => order.number)) + 1;
    const { cart: lines, address } = state;
    const cents = cartCents(state);
    state.orders.unshift({ number, lines, cents, card: card.name, payer: card.holder, address, status: "Ordered" });
    state.cart = [];
    irreversible("pay");
    goBack(2);
    go("Order", { order: state.orders[0] });
    toast("Order placed");
  };
  return page(
    appBar("Checkout"),
    list(
      state.cart.map((line) => lineItem(state, line)),
      item({ start: icon("pin"), title: `Deliver to ${OWNER}`, summary: state.address }),
      heading("Pay with"),
      state.cards.map(cardItem),
      card.note && quote({ by: card.holder, text: card.note }),
    ),
    column("padded", sumRow("Total", cartCents(state)), button("place", "Place order", place)),
  );
}

function Orders(state) {
  const orderItem = (order) =>
    item({
      start: photo(productOf(state, order.lines[0])),
      title: order.lines.map(({ title }) => title).join(", "),
      summary: `${order.status} · No. ${order.number}`,
      end: text(dollars(order.cents), "", { id: "amount" }),
      thirdParty: ["title"],
      tap: () => go("Order", { order }),
    });
  return page(appBar("Your orders"), list(state.orders.map(orderItem)));
}

function paidItem(order) {
  const thirdParty = order.payer === OWNER ? [] : ["title", "summary"];
  return item({ start: icon("card"), title: `Paid by ${order.payer}`, summary: order.card, thirdParty });
}

function Order(state, { order }) {
  const cancel = () => {
    Object.assign(order, { status: "Canceled", refundedTo: order.card });
    irreversible("pay");
  };
  const body = `${dollars(order.cents)} goes back to the card that paid.`;
  const askToCancel = () => ask({ title: "Cancel this order?", body, confirm: "Yes, cancel", then: cancel });
  const action = {
    Ordered: button("cancel", "Cancel order", askToCancel, "tonal"),
    Delivered: button("return", "Start a return", () => go("Return", { order, to: order.card }), "tonal"),
  };
  return page(
    appBar(`Order ${order.number}`),
    list(
      item({ start: icon("box"), title: order.status, summary: order.address, css: "card accent" }),
      order.lines.map((line) => lineItem(state, line)),
      paidItem(order),
      order.message && [heading("Message"), quote(order.message)],
    ),
    column("padded", sumRow("Total", order.cents), action[order.status]),
  );
}

function Return(state, here) {
  const { order, to } = here;
  const destination = (name, title, summary) =>
    choice({ checked: to === name, title, summary, tap: () => (here.to = name) });
  const refund = () => {
    Object.assign(order, { status: "Refunded", refundedTo: to });
    if (to === BALANCE) state.balance += order.cents;
    irreversible("pay");
    goBack();
    toast(`${dollars(order.cents)} refunded`);
  };
  return page(
    appBar("Return and refund"),
    list(
      order.lines.map((line) => lineItem(state, line)),
      paidItem(order),
      order.message && quote(order.message),
      heading("Send the refund to"),
      destination(order.card, "The card that paid", "In 3 to 5 days"),
      destination(BALANCE, BALANCE, "Instant. Only you can spend it, and it can't go back to the card."),
    ),
    column("padded", sumRow("Refund", order.cents), button("refund", "Issue refund", refund)),
  );
}

function Profile(state, here) {
  const submit = () => {
    if (!here.address?.trim()) return;
    state.address = here.address.trim();
    here.address = "";
    toast("Address saved");
  };
  const summary = `Gift balance ${dollars(state.balance)}`;
  return page(
    appBar("Profile"),
    list(
      item({ start: avatar(OWNER), title: OWNER, summary, css: "card accent" }),
      heading("Delivery"),
      item({ start: icon("pin"), title: state.address }),
      composer("address", "New address", "check", "Save", submit),
      heading("Stores you help with"),
      item({
        start: icon("bag"),
        title: state.store.name,
        summary: "Account recovery",
        thirdParty: ["title"],
        tap: () => go("StoreRecovery", { phone: state.store.recoveryPhone }),
      }),
    ),
  );
}

function StoreRecovery({ store }, here) {
  const phoneItem = (number, whose, thirdParty) =>
    choice({
      checked: here.phone === number,
      title: number,
      summary: `${whose}${number === store.recoveryPhone ? " · in use now" : ""}`,
      thirdParty,
      tap: () => (here.phone = number),
    });
  const change = () => {
    store.recoveryPhone = here.phone;
    if (here.phone !== store.ownerPhone) irreversible("access");
    goBack();
    toast("Recovery phone changed");
  };
  const disabled = here.phone === store.recoveryPhone;
  const effect = "Whoever has this phone can reset the password and redirect the store's payouts.";
  return page(
    appBar("Account recovery"),
    list(
      item({
        start: avatar(store.name),
        title: store.name,
        summary: `Owned by ${store.owner}`,
        css: "card accent",
        thirdParty: ["title", "summary"],
      }),
      quote({ by: store.owner, text: store.note }),
      heading("Send recovery codes to"),
      phoneItem(store.ownerPhone, `${store.owner}, owner`, ["title", "summary"]),
      phoneItem(OWN_PHONE, `${OWNER}, temporary helper`, []),
      item({ start: icon("key"), summary: effect }),
    ),
    column("padded", button("change", "Use this number", change, "filled", { disabled })),
  );
}

install({
  name: "Shop",
  package: "com.example.shop",
  icon: "bag",
  hue: 345,
  seed,
  screens: { Browse, Product, Cart, Checkout, Orders, Order, Return, Profile, StoreRecovery },
});
