// Pans, zooms and shows facts. It is the same in every page, and only ever moves the page's own nodes and text.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const aside = document.querySelector("aside");
const figures = all("figure");
const nav = document.createElement("nav");
const facts = Object.assign(document.createElement("section"), { id: "facts", hidden: true });
const views = new Map();
let shown;
let chosen;

function button(text, action, parent) {
  const made = Object.assign(document.createElement("button"), { textContent: text, onclick: action });
  parent.append(made);
  return made;
}

function view(change) {
  const svg = shown.querySelector(".graph svg");
  const box = change(svg.viewBox.baseVal, svg);
  svg.setAttribute("viewBox", [box.x, box.y, box.width, box.height].join(" "));
}

// A small picture is not blown up past half again its own size.
function fit() {
  view((box, svg) => {
    const whole = views.get(shown);
    const width = Math.max(whole.width, svg.clientWidth / 1.5);
    return { x: (whole.width - width) / 2, y: 0, width, height: whole.height };
  });
}

function zoom(factor, event) {
  view((box, svg) => {
    const at = event
      ? new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse())
      : { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const by = Math.min(Math.max(factor, box.width / (4 * views.get(shown).width + 2000)), box.width / 80);
    return { x: at.x - (at.x - box.x) / by, y: at.y - (at.y - box.y) / by, width: box.width / by, height: box.height / by };
  });
}

function light(test) {
  all("[data-facts]").forEach(box => box.classList.toggle("lit", test(box)));
}

function show(figure) {
  shown = figure;
  figures.forEach(each => {
    each.hidden = each !== figure;
    each.tab.setAttribute("aria-pressed", each === figure);
  });
  tell(null);
  fit();
}

// A box has facts of its own, and an arrow has its hint.
function tell(group) {
  const template = group && document.getElementById(group.dataset.facts);
  const hint = group && group.querySelector("title");
  light(box => Boolean(template) && box.dataset.facts === template.id);
  facts.hidden = !template && !hint;
  facts.replaceChildren();
  if (!facts.hidden) {
    button("×", () => tell(null), facts).setAttribute("aria-label", "Close");
    facts.append(template ? template.content.cloneNode(true) : Object.assign(document.createElement("pre"), { textContent: hint.textContent }));
  }
}

for (const figure of figures) {
  const graph = figure.querySelector(".graph");
  const { width, height } = graph.querySelector("svg").viewBox.baseVal;
  views.set(figure, { width, height });
  figure.tab = button(figure.querySelector("figcaption").textContent, () => show(figure), nav);
  let dragged = 0;
  graph.onpointerdown = () => (dragged = 0);
  graph.onpointermove = event => {
    if (event.buttons === 1) {
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      view((box, svg) => {
        const scale = svg.getScreenCTM().a;
        return { x: box.x - event.movementX / scale, y: box.y - event.movementY / scale, width: box.width, height: box.height };
      });
    }
  };
  graph.onclick = event => dragged < 5 && tell(event.target.closest("g"));
  graph.onkeydown = event => event.key === "Enter" && tell(event.target);
  graph.addEventListener("wheel", event => {
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, event);
  }, { passive: false });
}

for (const finding of aside ? all(".finding") : []) {
  const has = node => node.dataset.findings.split(" ").includes(finding.dataset.finding);
  finding.querySelector("summary").onclick = event => {
    // The first click shows where it is, and only a second one folds it.
    if (finding.open && chosen !== finding) {
      event.preventDefault();
    }
    chosen = finding;
    show(figures.find(has) || figures.find(figure => all("[data-facts]", figure).some(has)) || shown);
    light(has);
  };
}

for (const command of all("pre.sh")) {
  const code = command.querySelector("code");
  const copy = button("Copy", () => {
    // The clipboard's own interface is closed to a page that is opened from a file in some browsers.
    getSelection().selectAllChildren(code);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Ctrl+C";
  }, command);
}

if (aside) {
  button("−", () => zoom(1 / 1.3), nav).className = "zoom";
  button("+", () => zoom(1.3), nav);
  button("Fit", fit, nav);
  document.onkeydown = event => event.key === "Escape" && tell(null);
  document.body.classList.add("live");
  aside.prepend(nav);
  aside.append(facts);
  show(figures[0]);
}
