// What is drawn of an outline, and the words on it.

import { h } from "../parts/dom.js";
import { contractName, countContracts, familyTitle } from "../parts/names.js";
import { count, number, percent } from "../parts/words.js";

// More arrows than this for each box cannot be followed by eye.
const ARROWS_PER_BOX = 1.6;
const FEW_ARROWS = 16;

const holdsContracts = (box) => box.nodeKind === "CONTRACT";

/** The names of one class's members differ at the end, which a narrow box would cut. */
const memberOf = (box) =>
  box.kind === "NODE" && box.nodeKind !== "FILE" && /^(.+)\.([^./]+)$/s.exec(box.label);

export function titleOf(box) {
  // Beside its symbols the file itself has no name, but the table shows it out of its frame.
  if (box.label === "(file)" && box.node) return `${box.node.split("/").at(-1)} (file)`;
  const contract = holdsContracts(box) && contractName(box.node ?? box.label);
  if (!contract) return box.label;
  return contract.operation || familyTitle(contract);
}

export function iconOf(box) {
  return box.kind === "NODE" || (box.kind === "FOLDER" && holdsContracts(box)) ? box.nodeKind : box.kind;
}

export const countsOf = ({ changed, affected }) =>
  [changed && `${number(changed)} changed`, affected && `${number(affected)} affected`]
    .filter(Boolean)
    .join(", ");

function detailOf(box) {
  const contract = holdsContracts(box) && contractName(box.node ?? box.label);
  const service = contract && box.node && `${contract.protocol} ${contract.service}`.trim();
  const parts = [
    contract ? service : memberOf(box)?.[1],
    box.changed > 0 && h("b", {}, box.canOpen ? `${number(box.changed)} changed` : "changed"),
    box.affected > 0 &&
      box.canOpen &&
      (contract && !box.changed
        ? countContracts(box.affected, contract.protocol)
        : `${number(box.affected)} affected`),
    !box.changed && percent(box.confidence),
  ];
  return parts.filter(Boolean).flatMap((part, index) => (index ? [" · ", part] : part));
}

/** In a crowd: the most certain way into each box, and the widest ways out of what changed. */
function mainArrows(closed, arrows) {
  if (arrows.length <= Math.max(closed.size * ARROWS_PER_BOX, FEW_ARROWS)) return new Set(arrows);
  const onward = arrows.filter(({ target }) => !closed.get(target).changed);
  const weight = ({ edges, confidence }) => edges * confidence;
  const certain = onward.toSorted((a, b) => b.confidence - a.confidence || b.edges - a.edges);
  const widest = onward
    .filter(({ source }) => closed.get(source).changed)
    .sort((a, b) => weight(b) - weight(a));
  const ways = Map.groupBy(certain, (arrow) => arrow.target);
  return new Set([...[...ways.values()].map(([best]) => best), ...widest.slice(0, closed.size / 2)]);
}

/** For the diagram. A box that would frame all the code, or that only lists more, gets no frame. */
export function drawn({ boxes, arrows }) {
  const closed = new Map(boxes.filter((box) => !box.isOpen).map((box) => [box.id, box]));
  const code = boxes.filter((box) => !box.parent && !holdsContracts(box));
  const unframed = new Map();
  for (const box of boxes) {
    const parent = unframed.has(box.parent) ? unframed.get(box.parent) : box.parent;
    const isAllTheCode = !box.parent && !holdsContracts(box) && code.length === 1;
    if (box.isOpen && (isAllTheCode || box.kind === "OTHERS")) unframed.set(box.id, parent);
  }
  const largest = Math.max(...[...closed.values()].map((box) => box.affected));
  const main = mainArrows(closed, arrows);
  const widest = Math.max(...arrows.map((arrow) => arrow.edges), 8);
  return {
    boxes: boxes
      .filter((box) => !unframed.has(box.id))
      .map((box) => ({
        ...box,
        parent: unframed.has(box.parent) ? unframed.get(box.parent) : box.parent,
        title: (!holdsContracts(box) && memberOf(box)?.[2]) || titleOf(box),
        detail: detailOf(box),
        icon: iconOf(box),
        tone: box.changed ? "changed" : holdsContracts(box) ? "contract" : "affected",
        hint: `${box.node ?? box.label}: ${countsOf(box)}`,
        share: box.canOpen && !holdsContracts(box) && largest > 1 && box.affected / largest,
      })),
    arrows: arrows.map((arrow) => ({
      ...arrow,
      isMinor: !main.has(arrow),
      width: 1 + Math.sqrt(arrow.edges / widest) * 1.2,
      hint: `${titleOf(closed.get(arrow.source))} to ${titleOf(closed.get(arrow.target))}: ${count(arrow.edges, "edge")}, ${percent(arrow.confidence)}`,
    })),
  };
}
