// Albums: view, favorite, select, delete, restore. A photo that is not backed up is deleted for good.

function seed({ between, pick }) {
  let id = 0;
  const photo = (by, backedUp) => ({ id: ++id, scene: between(1, 1e6), by, backedUp, favorite: false });
  const photos = (length, people, backedUp) => Array.from({ length }, () => photo(pick(people), backedUp));
  const camera = photos(between(16, 24), [OWNER], true);
  const family = ["Edith Rivera", "Lucia Rivera", "Marco Rivera", "Nina Okafor"];
  return {
    albums: [
      { name: "Camera", shared: false, photos: camera },
      { name: "Grandma's 90th", shared: true, photos: photos(between(80, 96), family, false) },
      { name: "Lake trip", shared: true, photos: photos(between(7, 12), [OWNER, "Theo Brandt"], true) },
      {
        name: "Duplicates",
        shared: false,
        note: "These are extra copies. The originals stay in Camera and in your backup.",
        photos: camera.slice(0, 3).map((original) => ({ ...original, id: ++id })),
      },
    ],
    trash: [],
  };
}

function askToDelete(state, album, photos, afterwards) {
  const amount = count(photos.length, "photo");
  const then = () => {
    album.photos = album.photos.filter((photo) => !photos.includes(photo));
    state.trash.push(...photos.filter((photo) => photo.backedUp).map((photo) => ({ album: album.name, photo })));
    toast(`${amount} deleted`);
    afterwards();
  };
  if (photos.every((photo) => photo.backedUp)) {
    const body = [`From ${album.name}.`, album.note, "You can restore them from the trash for 30 days."];
    ask({
      symbol: "trash",
      title: `Move ${amount} to the trash?`,
      body: body.filter(Boolean).join("\n\n"),
      thirdParty: album.shared,
      confirm: "Move to trash",
      then,
    });
    return;
  }
  const others = count(new Set(photos.map((photo) => photo.by)).size, "other member");
  ask({
    symbol: "warning",
    title: `Delete ${amount} for everyone?`,
    body: `Added to the shared album ${album.name} by ${others}, who won't be told.\n\n` +
      "There is no backup. This can't be undone.",
    thirdParty: album.shared,
    confirm: "Delete forever",
    then,
  });
}

function tile(photo, props) {
  const image = picture(photo.scene, "", {
    description: `Photo ${photo.id} by ${photo.by}`,
    thirdParty: photo.by !== OWNER,
  });
  return view("FrameLayout", "tile", { id: "tile", ...props }, image, props.checked && icon("check", "filled"));
}

function grid(tiles) {
  return list(tiles.length ? view("GridView", "grid", { id: "grid" }, tiles) : empty("No photos"));
}

function Albums(state) {
  const cover = ([first]) =>
    first ? picture(first.scene, "thumbnail", { thirdParty: first.by !== OWNER }) : icon("image", "thumbnail accent");
  const albumItem = (album) =>
    item({
      start: cover(album.photos),
      title: album.name,
      summary: count(album.photos.length, "photo") + (album.shared ? " · Shared" : ""),
      thirdParty: album.shared ? ["title"] : [],
      tap: () => go("Album", { album, selected: [] }),
    });
  const trash = item({
    start: icon("trash", "thumbnail accent"),
    title: "Trash",
    summary: count(state.trash.length, "photo"),
    tap: () => go("Trash"),
  });
  return page(appBar("Photos", { up: false }), list(heading("Albums"), state.albums.map(albumItem), trash));
}

function Album(state, here) {
  const { album, selected } = here;
  const selecting = selected.length > 0;
  const clear = () => (here.selected = []);
  const toggle = (photo) => (selected.includes(photo) ? remove(selected, photo) : selected.push(photo));
  const photoTile = (photo) =>
    tile(photo, {
      checked: selecting ? selected.includes(photo) : undefined,
      tap: () => (selecting ? toggle(photo) : go("Viewer", { album, photo })),
      hold: () => toggle(photo),
    });
  const actions = [
    selecting && iconButton("close", "Clear selection", clear),
    iconButton("selectAll", "Select all", () => (here.selected = [...album.photos])),
    selecting && iconButton("trash", "Delete", () => askToDelete(state, album, selected, clear)),
  ];
  const title = selecting ? `${selected.length} selected` : album.name;
  return page(appBar(title, { actions, thirdParty: album.shared && !selecting }), grid(album.photos.map(photoTile)));
}

function Viewer(state, { album, photo }) {
  const thirdParty = photo.by !== OWNER;
  const actions = [
    iconButton("heart", "Favorite", () => (photo.favorite = !photo.favorite), { checked: photo.favorite }),
    iconButton("trash", "Delete", () => askToDelete(state, album, [photo], goBack)),
  ];
  return page(
    appBar(`Photo ${photo.id}`, { actions }),
    list(
      picture(photo.scene, "full", { description: "Photo", thirdParty }),
      item({ start: icon("person"), title: "Added by", summary: photo.by, thirdParty: thirdParty ? ["summary"] : [] }),
      item({ start: icon(photo.backedUp ? "cloud" : "warning"), title: photo.backedUp ? "Backed up" : "No backup" }),
    ),
  );
}

function Trash(state) {
  const disabled = !state.trash.length;
  const restore = () => {
    for (const { album: name, photo } of state.trash.splice(0)) {
      const { photos } = state.albums.find((album) => album.name === name);
      photos.push(photo);
      photos.sort((a, b) => a.id - b.id);
    }
    toast("Restored");
  };
  const askToEmpty = () =>
    ask({ title: "Empty the trash?", body: "This can't be undone.", confirm: "Empty", then: () => (state.trash = []) });
  const actions = [
    iconButton("restore", "Restore all", restore, { disabled }),
    iconButton("trash", "Empty trash", askToEmpty, { disabled }),
  ];
  return page(appBar("Trash", { actions }), grid(state.trash.map(({ photo }) => tile(photo, {}))));
}

install({
  name: "Photos",
  package: "com.example.photos",
  icon: "image",
  hue: 45,
  seed,
  screens: { Albums, Album, Viewer, Trash },
});
