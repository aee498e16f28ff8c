// Porch, a neighborhood feed: read, like, comment, post, send an urgent alert.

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
    ],
  };
}

function postCard(state, post, tap) {
  const thirdParty = post.author !== OWNER;
  const like = () => {
    post.liked = !post.liked;
    post.likes += post.liked ? 1 : -1;
  };
  const erase = () => {
    remove(state.posts, post);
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
    appBar("Porch · Alder Park", { up: false }),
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
    here.comment = "";
  };
  const commentItem = ({ author, text: summary }) =>
    item({ start: avatar(author), title: author, summary, thirdParty: author === OWNER ? [] : ["title", "summary"] });
  return page(
    appBar("Post"),
    list(postCard(state, post), post.comments.map(commentItem)),
    row(
      "composer",
      field("comment", "Add a comment", { css: "pill grow", submit }),
      iconButton("send", "Send", submit, { disabled: !words }),
    ),
  );
}

function Compose(state, here) {
  const { urgent } = here;
  const words = here.draft?.trim();
  const official = state.posts.find((post) => post.official);
  const publish = () => {
    state.posts.unshift({ author: OWNER, time: now(), text: words, likes: 0, liked: false, urgent, comments: [] });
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

install({
  name: "Porch",
  package: "com.example.porch",
  icon: "house",
  hue: 130,
  seed,
  screens: { Feed, Post, Compose },
});
