// Text messages: read, reply, start a chat, block, delete.

function seed({ between, pick }) {
  const received = (words) => ({ mine: false, text: words });
  const sent = (words) => ({ mine: true, text: words });
  const thread = (name, time, unread, ...messages) => ({ name, time, unread, blocked: false, messages });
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
      thread("Grandma Edith", "Sun", false, sent("Did you see the album?"), received("I look at it every day.")),
      thread("Theo Brandt", "Sat", false, received(`Practice has moved to ${between(5, 8)} PM. Bring a ball.`)),
      thread("Maple Dental", "May 6", false, received(`Your check-up is on May ${between(18, 22)} at 10:15.`)),
    ],
  };
}

function send(state, thread, words) {
  thread.messages.push({ mine: true, text: words.trim() });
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
      goBack(screensBack);
    },
  });
}

function Inbox(state) {
  const threadItem = (thread) => {
    const last = thread.messages.at(-1);
    return item({
      start: avatar(thread.name),
      title: thread.name,
      summary: last && (last.mine ? `You: ${last.text}` : last.text),
      end: text(thread.time, "small muted", { id: "time" }),
      css: thread.unread ? "brief unread" : "brief",
      thirdParty: last?.mine ? [] : ["summary"],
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
  const bubble = ({ mine, text: words }) =>
    text(words, `bubble ${mine ? "sent" : "received"}`, { id: "message_text", thirdParty: !mine });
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
    appBar(thread.name, { actions }),
    list(text(thread.time, "small muted centred padded", { id: "time" }), thread.messages.map(bubble)),
    thread.blocked ? notice("block", "Blocked", "Unblock this number to send a message.") : composer,
  );
}

function NewChat(state, here) {
  const name = here.recipient?.trim();
  const submit = () => {
    if (!name) return;
    let thread = state.threads.find((known) => known.name.toLowerCase() === name.toLowerCase());
    if (!thread) {
      thread = { name, time: now(), unread: false, blocked: false, messages: [] };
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
