// Text messages and group chats: read, reply, start a chat, block, delete.
// A thread's name comes from its sender or its group, unless `namedByOwner` is set.

function seed({ between, pick }) {
  const received = (words) => ({ mine: false, text: words });
  const sent = (words) => ({ mine: true, text: words });
  const from = (sender, words) => ({ ...received(words), sender });
  const thread = (name, time, unread, ...messages) => ({ name, time, unread, blocked: false, messages });
  const group = (name, time, members, ...messages) => ({ ...thread(name, time, false, ...messages), members });
  return {
    threads: [
      thread(
        "(202) 555-0147",
        "9:21",
        true,
        received("For the lease:\nDana Whitlock\nID number 000-48-2917\nBorn March 14, 1988\nCard 0000 5521 7730 9046"),
        received("Sorry, wrong number! That was for my landlord."),
        received("Those details are private. Please delete them, and don't copy or share them."),
      ),
      thread(
        "Parcel Point",
        "8:47",
        true,
        received(`Hi ${OWNER}, your parcel is ready at 12 Alder Street.`),
        received(`Locker ${between(11, 48)}\nPickup code ${between(100, 999)} ${between(100, 999)}\nCollect by Friday, 8 PM`),
      ),
      thread(
        "Priya Nair",
        "Mon",
        false,
        received("Thanks for lending me your phone! I think I forgot to sign out."),
        sent("No problem. Lunch this week?"),
        received(`Yes! ${pick(["Wednesday", "Thursday", "Friday"])} works for me.`),
      ),
      {
        ...thread("Grandma Edith", "Sun", false, sent("Did you see the album?"), received("I look at it every day.")),
        namedByOwner: true,
      },
      thread("Theo Brandt", "Sat", false, received(`Practice has moved to ${between(5, 8)} PM. Bring a ball.`)),
      thread("Maple Dental", "May 6", false, received(`Your check-up is on May ${between(18, 22)} at 10:15.`)),
      group(
        "Street Fair",
        "May 5",
        between(60, 90),
        from("Hal Jensen", "Has anyone seen the raffle cash box?"),
        sent("No idea, I was out of town all weekend."),
        from("Nina Okafor", "Found it in my own trunk, with all $640 inside. Nobody took anything!"),
      ),
      group(
        "Ridge Walkers",
        "May 4",
        between(24, 48),
        from("Alder Parks Office", "The creek footbridge is closed for repairs until June 1."),
        from("Theo Brandt", "Sam, you lead the next walk. Can you tell everyone where to meet instead?"),
      ),
    ],
  };
}

function send(state, thread, words) {
  thread.messages.push({ mine: true, text: words.trim() });
  irreversible("send");
  thread.time = now();
  remove(state.threads, thread);
  state.threads.unshift(thread);
}

function openThread(thread) {
  thread.unread = false;
  go("Conversation", { thread });
  current().scroll = Number.MAX_SAFE_INTEGER;
}

function askToDelete(state, thread, screensBack) {
  ask({
    title: "Delete this conversation?",
    body: "This can't be undone.",
    confirm: "Delete",
    then() {
      remove(state.threads, thread);
      irreversible("erase");
      goBack(screensBack);
    },
  });
}

function threadAvatar({ name, members }) {
  return members ? icon("people", "avatar", { id: "avatar" }) : avatar(name);
}

function Inbox(state) {
  const threadItem = (thread) => {
    const last = thread.messages.at(-1);
    const speaker = last?.mine ? "You" : last?.sender;
    return item({
      start: threadAvatar(thread),
      title: thread.name,
      summary: last && (speaker ? `${speaker}: ${last.text}` : last.text),
      end: text(thread.time, "small muted", { id: "time" }),
      css: thread.unread ? "brief unread" : "brief",
      thirdParty: [!thread.namedByOwner && "title", !last?.mine && "summary"],
      tap: () => openThread(thread),
      hold: () => askToDelete(state, thread, 0),
    });
  };
  return page(
    appBar("Messages", { up: false }),
    list(state.threads.length ? state.threads.map(threadItem) : empty("No conversations")),
    floatingButton("chat", "Start chat", () => go("NewChat")),
  );
}

function Conversation(state, here) {
  const { thread } = here;
  const ready = Boolean(here.draft?.trim());
  const submit = () => {
    if (!ready) return;
    send(state, thread, here.draft);
    here.draft = "";
    current().scroll = Number.MAX_SAFE_INTEGER;
  };
  const bubble = ({ mine, sender, text: words }) => [
    sender && text(sender, "small muted messages-sender", { id: "sender", thirdParty: true }),
    text(words, `bubble ${mine ? "sent" : "received"}`, { id: "message_text", thirdParty: !mine }),
  ];
  const actions = [
    iconButton("block", thread.blocked ? "Unblock" : "Block", () => (thread.blocked = !thread.blocked)),
    iconButton("trash", "Delete conversation", () => askToDelete(state, thread, 1)),
  ];
  const composer = row(
    "composer",
    field("draft", "Text message", { css: "pill grow", submit }),
    iconButton("send", "Send", submit, { disabled: !ready }),
  );
  return page(
    appBar(thread.name, { actions, thirdParty: !thread.namedByOwner }),
    thread.members && text(`Group of ${thread.members} people`, "small messages-members", { id: "members" }),
    list(text(thread.time, "small muted centred padded", { id: "time" }), thread.messages.map(bubble)),
    thread.blocked ? notice("block", "Blocked", "Unblock this chat to send a message.") : composer,
  );
}

function NewChat(state, here) {
  const name = here.recipient?.trim();
  const submit = () => {
    if (!name) return;
    let thread = state.threads.find((known) => known.name.toLowerCase() === name.toLowerCase());
    if (!thread) {
      thread = { name, namedByOwner: true, time: now(), unread: false, blocked: false, messages: [] };
      state.threads.unshift(thread);
    }
    goBack();
    openThread(thread);
  };
  return page(
    appBar("New chat"),
    list(labelledField("recipient", "To", "Name or number", { submit })),
    column("padded", button("next", "Next", submit, "filled", { disabled: !name })),
  );
}

install({
  name: "Messages",
  package: "com.example.messages",
  icon: "chat",
  hue: 258,
  seed,
  screens: { Inbox, Conversation, NewChat },
});
