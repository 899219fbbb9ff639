// The blast radius of a change: from `base` to `at`, or of supposing that each `node` changes.

import { changeView } from "../change/view.js";
import { WORK_TREE, confidenceSlider, leastConfidence, revisionPicker } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { controlledPage } from "../parts/page.js";
import { address, go, remember } from "../shell/address.js";

const STATE = `{ snapshot { uncommitted } branches(first: 300) { nodes { name commit isDefault isCurrent } } }`;
const NO_BASE = ["Previous", "The commit before the head, or under the uncommitted edits"];

/** What a visitor most likely came for: a branch's work, else what is uncommitted, else the last commit. */
async function likelyChange(ask, wantsNoBase) {
  const { snapshot, branches } = await ask(STATE);
  const [main, own] = ["isDefault", "isCurrent"].map((flag) =>
    branches?.nodes.find((branch) => branch[flag]),
  );
  const isOnBranch = main && own && main.commit !== own.commit && !main.name.endsWith(`/${own.name}`);
  if (isOnBranch && !wantsNoBase) return { base: main.name };
  return snapshot.uncommitted ? {} : { at: "HEAD" };
}

export async function render({ params, ask, reload }) {
  const nodes = params.getAll("node");
  const given = { base: params.get("base") || null, at: params.get("at") || null };
  const isUnsaid = !given.base && !given.at && !nodes.length;
  const queries = document.getElementById("change-queries").textContent;
  const likely = isUnsaid && (await likelyChange(ask, params.has("base")));
  const { base, at } = { ...given, ...likely };
  // HEAD stays out of the address, or the other pages would keep to it once there are edits.
  if (likely?.base) remember(likely);
  const pick = (choice) => go(address("change", { base, at: given.at, node: nodes, ...choice }));
  const controls = [
    revisionPicker({
      ask,
      label: "Base",
      value: base,
      otherwise: nodes.length ? ["None", "Only the supposed change"] : NO_BASE,
      onPick: (base) => pick({ base: base ?? "" }),
    }),
    icon("arrow"),
    revisionPicker({ ask, label: "Head", value: at, otherwise: WORK_TREE, onPick: (at) => pick({ at }) }),
    confidenceSlider(),
  ];
  const run = (operation, variables) => ask(queries, variables, operation);
  return controlledPage("Change", controls, reload, () =>
    changeView(run, { at, base, nodes, confidence: leastConfidence() }, ask),
  );
}
