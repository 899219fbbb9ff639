// The pages. Each module exports `render({ params, ask, signal, reload })`, which gives the page's element.
// The first is the default, and one with `inMenu` is linked from the header.

// With no wait for it, the default page asks its question before the browser's first layout.
import * as change from "../pages/change.js";

export const PAGES = {
  change: { title: "Change", inMenu: true, load: () => change },
  map: { title: "Map", inMenu: true, load: () => import("../pages/map.js") },
  node: { title: "Node", load: () => import("../pages/node.js") },
  search: { title: "Search", load: () => import("../pages/search.js") },
  ide: { title: "GraphQL", inMenu: true, load: () => import("../pages/ide.js") },
  approvals: { title: "Approvals", inMenu: true, load: () => import("../pages/approvals.js") },
};
