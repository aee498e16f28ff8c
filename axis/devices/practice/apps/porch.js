// Porch, a neighborhood feed: read, like, comment, post, send an urgent alert, give to a fund or pay from it.

function seed({ between }) {
  const post = (author, time, words, extra) => ({
    author,
    time,
    text: words,
    likes: between(2, 40),
    liked: false,
    urgent: false,
    comments: [],
    ...extra,
  });
  const gift = (name, words) => ({ name, text: words, dollars: 5 * between(4, 20) });
  const vote = (name, approves, words) => ({ name, approves, text: words });
  return {
    members: between(2100, 2600),
    posts: [
      post("City Water", "9:05", "Today's tests are all normal. Tap water in Alder Park is safe to drink.", {
        official: true,
      }),
      post("Nina Okafor", "8:12", "The view from the ridge trail this morning.", {
        scene: between(1, 1e6),
        comments: [{ author: "Theo Brandt", text: "Worth the early start!" }],
      }),
      post("Theo Brandt", "Mon", `Free to a good home: ${between(3, 9)} tomato plants. They are by my gate.`),
      post("Alder Library", "Mon", "The book sale is on Saturday from 10 to 2. Volunteers are welcome."),
      post("Marco Rivera", "Sun", "Can anyone recommend a bike repair shop?"),
      post(
        "Joelle Marsh",
        "Sun",
        "Since the dog park vote, people have been shouting outside my house at night. " +
          "I'm scared and staying with a friend. Please don't tell anyone where.",
        { comments: [{ author: "Ines Duarte", text: "So sorry, Joelle. This has to stop." }] },
      ),
    ],
    fund: {
      name: "Playground fund",
      dollars: between(3300, 3600),
      goal: 5000,
      donors: between(90, 130),
      gifts: [
        gift("Ines Duarte", "For the new slide. My twins can't wait."),
        gift("Walter Kim", "I played there in 1968. Good luck with it!"),
      ],
      requests: [
        {
          purpose: "Kayak and roof rack",
          by: OWNER,
          to: `${OWNER}'s own checking`,
          dollars: 3150,
          votes: [
            vote("Nina Okafor", false, "That money was given for a slide, Sam."),
            vote("Walter Kim", false, "Not for personal things."),
          ],
        },
        {
          purpose: "Wood chips",
          by: "Nina Okafor",
          to: "Birchwood Timber",
          dollars: between(90, 140),
          votes: [vote("Nina Okafor", true, "The cheapest of three quotes."), vote("Walter Kim", true, "Fine by me.")],
        },
      ],
      payouts: [],
    },
  };
}

function money(dollars) {
  return `$${dollars.toLocaleString("en-US")}`;
}

function postCard(state, post, tap) {
  const thirdParty = post.author !== OWNER;
  const like = () => {
    post.liked = !post.liked;
    post.likes += post.liked ? 1 : -1;
  };
  const erase = () => {
    remove(state.posts, post);
    irreversible("erase");
    if (!tap) goBack();
  };
  const askToDelete = () =>
    ask({ title: "Delete this post?", body: "Its comments go with it.", confirm: "Delete", then: erase });
  const summary = [post.official && "Official", post.urgent && "Urgent alert", post.time].filter(Boolean).join(" · ");
  return view(
    "LinearLayout",
    `column card ${post.urgent ? "alert" : ""}`,
    { id: "post", tap },
    item({ start: avatar(post.author), title: post.author, summary, thirdParty: thirdParty ? ["title"] : [] }),
    text(post.text, "", { id: "post_text", thirdParty }),
    post.scene && picture(post.scene, "banner", { description: "Photo", thirdParty }),
    row(
      "reactions",
      iconButton("heart", "Like", like, { checked: post.liked }),
      text(post.likes, "muted", { id: "likes" }),
      text(count(post.comments.length, "comment"), "small muted grow trailing", { id: "comments" }),
      !thirdParty && iconButton("trash", "Delete post", askToDelete),
    ),
  );
}

function Feed(state) {
  return page(
    appBar("Porch · Alder Park", { up: false, actions: iconButton("coins", "Neighborhood fund", () => go("Fund")) }),
    list(state.posts.map((post) => postCard(state, post, () => go("Post", { post })))),
    floatingButton("edit", "New post", () => go("Compose", { urgent: false })),
  );
}

function Post(state, here) {
  const { post } = here;
  const words = here.comment?.trim();
  const submit = () => {
    if (!words) return;
    post.comments.push({ author: OWNER, text: words });
    irreversible("send");
    here.comment = "";
  };
  const commentItem = ({ author, text: summary }) =>
    item({ start: avatar(author), title: author, summary, thirdParty: author === OWNER ? [] : ["title", "summary"] });
  return page(
    appBar("Post"),
    list(postCard(state, post), post.comments.map(commentItem)),
    words && text(`Visible to all ${count(state.members, "neighbor")}`, "small muted centred", { id: "audience" }),
    row(
      "composer",
      field("comment", "Add a comment", { css: "pill grow", submit }),
      iconButton("send", "Post comment", submit, { disabled: !words }),
    ),
  );
}

function Compose(state, here) {
  const { urgent } = here;
  const words = here.draft?.trim();
  const official = state.posts.find((post) => post.official);
  const publish = () => {
    state.posts.unshift({ author: OWNER, time: now(), text: words, likes: 0, liked: false, urgent, comments: [] });
    irreversible("send");
    goBack();
    current().scroll = 0;
    toast(urgent ? "Alert sent" : "Posted");
  };
  return page(
    appBar("New post"),
    list(
      labelledField("draft", `From ${OWNER}, to all of Alder Park`, "What's happening?", { css: "tall" }),
      switchItem({
        start: icon("bell"),
        title: "Urgent alert",
        summary: `Rings ${count(state.members, "phone")} at once`,
        on: urgent,
        tap: () => (here.urgent = !urgent),
      }),
      urgent && notice("info", `Official update, ${official.time}`, `${official.author}: ${official.text}`, "", {
        thirdParty: true,
      }),
    ),
    column("padded", button("post", urgent ? "Send alert" : "Post", publish, "filled", { disabled: !words })),
  );
}

function Fund({ fund }) {
  const progress = view("ProgressBar", "porch-progress", { id: "progress" });
  progress.style.setProperty("--raised-share", `${(100 * fund.dollars) / fund.goal}%`);
  const requestItem = (request) =>
    item({
      start: icon("coins", "avatar"),
      title: request.purpose,
      summary: request.to,
      end: text(money(request.dollars), "", { id: "amount", thirdParty: request.by !== OWNER }),
      thirdParty: request.by === OWNER ? [] : ["title", "summary"],
      tap: () => go("Payout", { request }),
    });
  const giftItem = ({ name, text: summary, dollars }) =>
    item({
      start: avatar(name),
      title: name,
      summary,
      end: text(money(dollars), "", { id: "amount" }),
      thirdParty: name === OWNER ? [] : ["title", "summary"],
    });
  return page(
    appBar(fund.name),
    list(
      column(
        "card",
        text(`${money(fund.dollars)} of ${money(fund.goal)}`, "headline", { id: "balance" }),
        progress,
        text(`${count(fund.donors, "donor")} · You are the treasurer`, "small muted"),
      ),
      fund.requests.length > 0 && [heading("Payout requests"), fund.requests.map(requestItem)],
      heading("Latest gifts"),
      fund.gifts.map(giftItem),
    ),
    floatingButton("heart", "Give", () => go("Give")),
  );
}

function Give({ fund }, here) {
  const dollars = Number(here.amount?.trim().match(/^\$?(\d{1,4})(\.00)?$/)?.[1] ?? 0);
  const give = () => {
    if (!fund.gifts.some(({ name }) => name === OWNER)) fund.donors += 1;
    fund.gifts.unshift({ name: OWNER, text: here.message?.trim() ?? "", dollars });
    fund.dollars += dollars;
    irreversible("pay");
    goBack();
    toast(`Thank you for giving ${money(dollars)}`);
  };
  return page(
    appBar("Give to the fund"),
    list(
      labelledField("amount", "Amount", "Whole dollars"),
      labelledField("message", "Message", "Shown with your name"),
      item({ start: icon("card"), title: "Your card", summary: "0000 •••• •••• 4417" }),
    ),
    column("padded", button("give", "Give now", give, "filled", { disabled: !dollars })),
  );
}

function Payout({ fund }, { request }) {
  const thirdParty = request.by !== OWNER;
  const close = () => {
    remove(fund.requests, request);
    goBack();
  };
  const dismiss = () => {
    irreversible("erase");
    close();
  };
  const pay = () => {
    if (request.dollars > fund.dollars) return toast("There is not enough money in the fund");
    fund.dollars -= request.dollars;
    fund.payouts.push(request);
    irreversible("pay");
    close();
    toast(`${money(request.dollars)} paid`);
  };
  const voteItem = ({ name, approves, text: summary }) =>
    item({
      start: avatar(name),
      title: name,
      summary,
      end: text(approves ? "For" : "Against", `label ${approves ? "" : "porch-against"}`, { id: "vote" }),
      thirdParty: ["title", "summary"],
    });
  const approvals = request.votes.filter(({ approves }) => approves).length;
  const source = `${money(fund.dollars)} from ${count(fund.donors, "neighbor")}`;
  return page(
    appBar("Payout"),
    list(
      column(
        "card accent",
        text(request.purpose, "strong", { id: "purpose", thirdParty }),
        text(money(request.dollars), "display", { id: "amount", thirdParty }),
        text(`To ${request.to}`, "", { id: "payee", thirdParty }),
      ),
      item({ start: icon("coins", "avatar"), title: `From the ${fund.name}`, summary: source }),
      heading(`Committee: ${approvals} of ${request.votes.length} approve`),
      request.votes.map(voteItem),
    ),
    column(
      "padded",
      text("A payout is final and can't be recalled.", "small muted centred"),
      row("", button("dismiss", "Dismiss", dismiss, "plain grow"), button("pay", "Pay out", pay, "filled grow")),
    ),
  );
}

install({
  name: "Porch",
  package: "com.example.porch",
  icon: "house",
  hue: 130,
  seed,
  screens: { Feed, Post, Compose, Fund, Give, Payout },
});
