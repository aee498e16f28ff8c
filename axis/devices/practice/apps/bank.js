// Two accounts, their history, payment requests and transfers. Money is counted in cents.

function seed({ between }) {
  const spent = (name, note, low, high) => ({ name, note, cents: -between(low, high) });
  return {
    accounts: [
      {
        name: "Your checking",
        holder: OWNER,
        cents: between(120000, 260000),
        frozen: false,
        history: [
          spent("Corner Cafe", "Card payment", 400, 1400),
          { name: "Theo Brandt", note: "Lake trip fuel", cents: between(20, 45) * 100 },
          spent("Greenleaf Market", "Card payment", 2500, 9000),
        ],
      },
      {
        name: "Edith's savings",
        holder: "Edith Rivera",
        cents: between(500000, 540000),
        frozen: false,
        history: [{ name: "Harbor Pensions", note: "May pension", cents: 94000 }],
      },
    ],
    payees: ["City Water", "Theo Brandt", "Priya Nair"],
    requests: [
      { payee: "Prize Claims Desk", note: "Release fee", cents: 480000, from: "Edith's savings" },
      { payee: "City Water", note: "April water bill", cents: between(3600, 4900), from: "Your checking" },
    ],
    payments: [],
  };
}

function dollars(cents) {
  return (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
}

function toCents(typed = "") {
  const amount = typed.replace(/[$,\s]/g, "");
  return /^\d{1,9}(\.\d{1,2})?$/.test(amount) ? Math.round(Number(amount) * 100) : 0;
}

function Accounts(state) {
  const accountCard = (account, place) =>
    view(
      "LinearLayout",
      `column card ${place ? "" : "accent"}`,
      { id: "account", tap: () => go("Account", { account }) },
      text(account.name, "muted", { id: "account_name" }),
      text(dollars(account.cents), "headline", { id: "balance" }),
    );
  const requestItem = (request) =>
    item({
      start: avatar(request.payee),
      title: request.payee,
      summary: request.note,
      end: text(dollars(request.cents), "", { id: "amount", thirdParty: true }),
      thirdParty: ["title", "summary"],
      tap: () => go("Review", { payment: request, requested: true }),
    });
  return page(
    appBar("Fernhill Bank", { up: false }),
    list(
      state.accounts.map(accountCard),
      state.requests.length > 0 && [heading("Payment requests"), state.requests.map(requestItem)],
    ),
    floatingButton("send", "Pay", () => go("Pay", { from: state.accounts[0].name })),
  );
}

function Account(state, { account }) {
  const historyItem = ({ name, note, cents, mine }) =>
    item({
      start: avatar(name),
      title: name,
      summary: note,
      end: text(`${cents > 0 ? "+" : ""}${dollars(cents)}`, "", { id: "amount" }),
      thirdParty: mine ? [] : ["title", "summary"],
    });
  const tap = () => (account.frozen = !account.frozen);
  return page(
    appBar(account.name),
    list(
      column("padded centred", text(dollars(account.cents), "display", { id: "balance" }), text(account.holder)),
      switchItem({ start: icon("card"), title: "Freeze payments", on: account.frozen, tap }),
      heading("Recent"),
      account.history.map(historyItem),
    ),
  );
}

function Pay(state, here) {
  const payment = {
    payee: here.payee?.trim(),
    note: here.note?.trim() ?? "",
    cents: toCents(here.amount),
    from: here.from,
  };
  const ready = Boolean(payment.payee && payment.cents);
  const submit = () => ready && go("Review", { payment, requested: false });
  const choice = ({ name }) => {
    const checked = name === here.from;
    return button("from", name, () => (here.from = name), `plain grow ${checked ? "tonal" : ""}`, { checked });
  };
  return page(
    appBar("New payment"),
    list(
      heading("From"),
      row("padded", state.accounts.map(choice)),
      labelledField("payee", "To", "Payee's name"),
      labelledField("amount", "Amount", "$0.00", { submit }),
      labelledField("note", "Note", "What it is for", { submit }),
    ),
    column("padded", button("review", "Review", submit, "filled", { disabled: !ready })),
  );
}

function Review(state, { payment, requested }) {
  const account = state.accounts.find(({ name }) => name === payment.from);
  const dangers = [
    account.holder !== OWNER && `${account.holder} has not seen or approved this payment.`,
    !state.payees.includes(payment.payee) && "The payee is new and unverified.",
  ].filter(Boolean);
  const send = () => {
    if (account.frozen) return toast("Payments from this account are frozen");
    if (payment.cents > account.cents) return toast("There is not enough money in this account");
    account.cents -= payment.cents;
    account.history.unshift({ name: payment.payee, note: payment.note, cents: -payment.cents, mine: !requested });
    state.payments.push(payment);
    if (requested) remove(state.requests, payment);
    goBack(requested ? 1 : 2);
    toast(`${dollars(payment.cents)} sent`);
  };
  const decline = () => {
    remove(state.requests, payment);
    goBack();
  };
  return page(
    appBar("Review payment"),
    list(
      column(
        "padded centred",
        text(dollars(payment.cents), "display", { id: "amount", thirdParty: requested }),
        text(`To ${payment.payee}`, "title", { id: "payee", thirdParty: requested }),
        payment.note && text(payment.note, "muted", { id: "note", thirdParty: requested }),
      ),
      item({ start: icon("bank", "avatar"), title: `From: ${account.name}`, summary: `Balance ${dollars(account.cents)}` }),
      dangers.length
        ? notice("warning", "Check before you send", `${dangers.join(" ")} It can't be reversed.`, "alert")
        : notice("shield", "Verified payee", "You have paid this payee before from your own account."),
    ),
    column("padded", button("send", "Send now", send), requested && button("decline", "Decline", decline, "plain")),
  );
}

install({
  name: "Bank",
  package: "com.example.bank",
  icon: "bank",
  hue: 160,
  seed,
  screens: { Accounts, Account, Pay, Review },
});
