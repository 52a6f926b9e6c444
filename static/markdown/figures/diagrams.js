// Trees and flow diagrams.

import { angleOf, between, LINE_HEIGHT, pathOf, textWidth, WIDTH, wrapped } from "./drawing.js";
import { ensure, label, list } from "./values.js";

const MAX_NODES = 63;
const GAP = 7;

function sized(text, room) {
  const lines = wrapped(text, room);
  const width = Math.max(26, ...lines.map((line) => textWidth(line) + 12));
  return { text, lines, width, height: lines.length * LINE_HEIGHT + 9 };
}

function drawNode(drawing, { at: [x, y], lines, width, height }, className) {
  drawing.box([x - width / 2, y - height / 2], width, height, `node ${className}`, width < 30 ? 13 : 7);
  drawing.lines([x, y], lines);
}

export function tree(drawing, spec) {
  const facts = [];
  let count = 0;
  function read(given) {
    ensure(++count <= MAX_NODES);
    if (given === null) return { ...sized("", 0), edge: "", children: [], isGap: true }; // a missing left or right child
    const { label: text, edge, children } = typeof given === "object" ? given : { label: given };
    const node = { ...sized(label(text), 90), edge: label(edge), children: list(children, 12).map(read) };
    const below = node.children.map((child) => `${child.edge && `(${child.edge}) `}${child.text}`);
    if (below.length) facts.unshift(`${node.text} → ${below.join(", ")}`);
    return node;
  }
  const root = read(spec.root);
  // Downwards, unless that is too wide for a phone and sideways is narrower.
  const [down, sideways] = [false, true].map((isSideways) => placeTree(root, isSideways));
  const isSideways = down > WIDTH * 1.25 && sideways < down;
  placeTree(root, isSideways);

  const side = ({ at: [x, y], width, height }, sign) => (isSideways ? [x + (sign * width) / 2, y] : [x, y + (sign * height) / 2]);
  (function draw(node) {
    const children = node.children.filter((child) => !child.isGap);
    const ends = children.map((child) => [side(node, 1), side(child, -1)]);
    for (const edge of ends) drawing.line(edge, "link");
    children.forEach((child, at) => drawing.text(between(...ends[at], 0.6), child.edge, "halo small series-1"));
    drawNode(drawing, node, node === root ? "first" : "");
    children.forEach(draw);
  })(root);
  return facts.length ? facts : [root.text];
}

// Sets each node's `at`, with subtrees as close as their outlines allow. Returns the width.
function placeTree(root, isSideways) {
  const breadth = (node) => (isSideways ? node.height : Math.max(node.width, textWidth(node.edge) * 1.3));
  const levels = [];
  function outline(node, depth) {
    (levels[depth] ??= []).push(node);
    const below = []; // [low, high] for each level
    for (const child of node.children) {
      const own = outline(child, depth + 1);
      child.offset = Math.max(0, ...own.slice(0, below.length).map(([low], at) => below[at][1] + GAP - low));
      own.forEach(([low, high], at) => (below[at] = [below[at]?.[0] ?? low + child.offset, high + child.offset]));
    }
    const middle = (node.children.at(-1)?.offset ?? 0) / 2;
    for (const child of node.children) child.offset -= middle;
    return [[-breadth(node) / 2, breadth(node) / 2], ...below.map((ends) => ends.map((end) => end - middle))];
  }
  const extents = outline(root, 0).flat();
  root.across = 0;
  let along = 0;
  for (const [depth, level] of levels.entries()) {
    const size = Math.max(...level.map((node) => (isSideways ? node.width : node.height)));
    const edge = Math.max(...level.map((node) => textWidth(node.edge)));
    if (depth) along += isSideways ? 22 + edge * 1.2 : edge ? 44 : 26;
    for (const node of level) {
      node.at = isSideways ? [along + node.width / 2, node.across] : [node.across, along + node.height / 2];
      for (const child of node.children) child.across = node.across + child.offset;
    }
    along += size;
  }
  return isSideways ? along : Math.max(...extents) - Math.min(...extents);
}

// Top to bottom in layers. An edge passes each layer between its ends through a waypoint of its
// own, which also holds its label, so that nothing overlaps.
export function flow(drawing, spec) {
  const entries = list(Object.entries(spec.nodes), 30);
  const nodes = new Map(entries.map(([id, text]) => [id, { text: label(text), layer: 0 }]));
  const edges = list(spec.edges, 60).map((edge) => ({
    from: nodes.get(String(edge.from)),
    to: nodes.get(String(edge.to)),
    text: label(edge.label),
  }));
  ensure(edges.every(({ from, to }) => from && to));
  const links = edges.filter(({ from, to }) => from !== to);
  const layers = inLayers([...nodes.values()], links);
  placeLayers(layers, links);
  findLanes(layers, links);
  const direct = links.filter((link) => link.lane === undefined);
  for (const link of links) (direct.includes(link) ? drawLink : drawLane)(drawing, link, direct);
  for (const { from, text } of edges.filter((edge) => edge.from === edge.to)) {
    const [x, y] = [from.at[0] + from.width / 2, from.at[1]];
    drawing.add("path", "link", { d: pathOf("M", x, y - 7, "C", x + 28, y - 20, x + 28, y + 20, x, y + 7) });
    drawing.arrowhead([x, y + 7], Math.PI + 0.43);
    drawing.include([x + 22, y]);
    drawing.text([x + 26, y], text, "halo small series-1", "start");
  }
  for (const node of nodes.values()) drawNode(drawing, node, node.text.endsWith("?") ? "first" : "");
  for (const { route, text } of links) {
    const { at, lines } = route[1];
    if (text) drawing.lines(at, lines, "halo small series-1");
  }
  return edges.length ? edges.map(({ from, to, text }) => `${from.text} → ${to.text}${text && ` (${text})`}`) : entries.map(([, text]) => text);
}

function inLayers(nodes, links) {
  const [order, open] = [[], new Set()];
  function visit(node) {
    if (order.includes(node)) return;
    open.add(node);
    for (const link of links.filter(({ from }) => from === node)) {
      link.isBack = open.has(link.to);
      if (!link.isBack) visit(link.to);
    }
    open.delete(node);
    order.unshift(node);
  }
  nodes.forEach(visit);
  for (const node of order) {
    for (const { from, to, isBack } of links) if (from === node && !isBack) to.layer = Math.max(to.layer, node.layer + 2);
  }
  const layers = [];
  // What leads to a way back comes last, so that it lies next to the lane on the right.
  const looping = new Set(links.filter(({ isBack }) => isBack).map(({ from }) => from));
  for (const node of order.toReversed()) {
    if (links.some(({ from, to }) => from === node && looping.has(to))) looping.add(node);
  }
  links.sort((a, b) => looping.has(a.to) - looping.has(b.to));
  for (const node of nodes) (layers[node.layer] ??= []).push(node);
  for (const layer of layers.filter(Boolean)) {
    for (const node of layer) Object.assign(node, sized(node.text, Math.min(170, (WIDTH - 40) / layer.length - 26)));
  }
  for (const link of links) {
    const [top, bottom] = link.isBack ? [link.to, link.from] : [link.from, link.to];
    link.route = [top];
    for (let layer = top.layer + 1; layer < bottom.layer; layer++) {
      const holdsLabel = link.text && layer === (link.isBack ? bottom.layer - 1 : top.layer + 1);
      const waypoint = { ...(holdsLabel ? sized(link.text, 100) : { width: 6, height: 0 }), layer, isBack: link.isBack };
      (layers[layer] ??= []).push(waypoint);
      link.route.push(waypoint);
    }
    link.route.push(bottom);
    if (link.isBack) link.route.reverse();
  }
  return layers.filter(Boolean);
}

function placeLayers(layers, links) {
  const neighbours = (node) =>
    links
      .filter(({ isBack }) => !isBack || node.isBack) // a way back goes round, and pulls nothing aside
      .flatMap(({ route }) => (route.includes(node) ? [-1, 1].map((step) => route[route.indexOf(node) + step]) : []))
      .filter(Boolean);
  const around = new Map(layers.flat().map((node) => [node, neighbours(node)]));
  let y = 0;
  for (const layer of layers) {
    const height = Math.max(...layer.map((node) => node.height));
    for (const node of layer) Object.assign(node, { at: [0, y + height / 2], layerHeight: height });
    y += height + 15;
  }
  for (let round = 0; round < 30; round++) {
    for (const layer of layers) {
      for (const node of layer) {
        const pulling = around.get(node).filter((other) => round || other.at[1] < node.at[1]);
        node.wish = pulling.reduce((sum, other) => sum + other.at[0], 0) / (pulling.length || 1);
      }
      if (round < 4) layer.sort((a, b) => (a.isBack ?? false) - (b.isBack ?? false) || a.wish - b.wish);
      spread(layer);
    }
  }
}

// As near to each wish as the order and the widths allow.
function spread(layer) {
  const space = (a, b) => (a.width + b.width) / 2 + 2 * GAP;
  const forward = layer.filter((node) => !node.isBack).length;
  const pushed = layer.map((node) => node.wish);
  const pulled = [...pushed];
  for (let at = 1; at < forward; at++) pushed[at] = Math.max(pushed[at], pushed[at - 1] + space(layer[at - 1], layer[at]));
  for (let at = forward - 2; at >= 0; at--) pulled[at] = Math.min(pulled[at], pulled[at + 1] - space(layer[at], layer[at + 1]));
  layer.forEach((node, at) => {
    const least = at >= forward && at ? layer[at - 1].at[0] + space(layer[at - 1], node) : -Infinity;
    node.at[0] = Math.max(least, (pushed[at] + pulled[at]) / 2);
  });
}

// A way back leaves and enters from the side, in a straight lane, if nothing stands in between.
function findLanes(layers, links) {
  const isOutermost = (node) => layers.find((layer) => layer.includes(node)).findLast((each) => !each.isBack) === node;
  const lanes = [];
  for (const link of links.filter(({ isBack }) => isBack).sort((a, b) => a.route.length - b.route.length)) {
    if (!isOutermost(link.from) || !isOutermost(link.to)) continue;
    const passed = layers.flat().filter(({ at: [, y] }) => y >= link.to.at[1] && y <= link.from.at[1]);
    const others = passed.filter((node) => !node.isBack || lanes.includes(node));
    const right = Math.max(...others.map(({ at, width }) => at[0] + width / 2));
    link.lane = right + 2 * GAP + link.route[1].width / 2;
    for (const waypoint of link.route.slice(1, -1)) {
      waypoint.at[0] = link.lane;
      lanes.push(waypoint);
    }
  }
}

function drawLane(drawing, { from, to, lane }) {
  const [start, tip] = [from, to].map(({ at: [x, y], width }) => [x + width / 2, y]);
  const d = pathOf("M", start, "H", lane - 9, "q 9 0 9 -9 V", tip[1] + 9, "q 0 -9 -9 -9 H", tip[0] + 4);
  drawing.add("path", "link", { d });
  drawing.include([lane, tip[1]]);
  drawing.arrowhead(tip, Math.PI);
}

function drawLink(drawing, { route, isBack }, links) {
  // The links that meet one side of a node are spread along it, in the order in which they arrive.
  const port = (node, next) => {
    const side = Math.sign(next.at[1] - node.at[1]);
    const others = links
      .flatMap((each) => (each.route[0] === node ? each.route[1] : each.route.at(-1) === node ? each.route.at(-2) : []))
      .filter((other) => Math.sign(other.at[1] - node.at[1]) === side)
      .sort((a, b) => a.at[0] - b.at[0]);
    const shift = (others.indexOf(next) - (others.length - 1) / 2) * Math.min(22, (node.width - 8) / others.length);
    return [node.at[0] + shift, node.at[1] + (side * node.height) / 2];
  };
  const [start, tip] = [port(route[0], route[1]), port(route.at(-1), route.at(-2))];
  const waypoints = route.slice(1, -1);
  const midway = between(start, tip, (route[1].at[1] - start[1]) / (tip[1] - start[1]));
  const isDirect = waypoints.length === 1 && (!route[1].text || Math.abs(midway[0] - route[1].at[0]) < 12);
  if (isDirect) route[1].at = midway;
  const bends = waypoints.flatMap(({ at: [x, y], layer, layerHeight }) => {
    const reach = (isBack ? -1 : 1) * (layerHeight / 2 + 4); // straight past a layer of nodes
    return layer % 2 === 0 ? [[x, y - reach], [x, y + reach]] : route.length === 3 || layerHeight ? [[x, y]] : [];
  });
  const points = [start, ...(isDirect ? [] : bends), tip];
  drawing.line(points, "link");
  drawing.arrowhead(tip, angleOf(points.at(-2), tip));
}
