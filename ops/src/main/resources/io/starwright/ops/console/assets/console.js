// What the console's pages do in the browser. All but the diagram also works without it.
"use strict";

const STATES = ["passed", "done", "running", "waiting", "failed"];
const MARKERS = { running: "#1d5fd0", waiting: "#96550a", failed: "#c0262d" };
let diagram;

function loadScript(address) {
  return new Promise((resolve, reject) => {
    document.head.append(Object.assign(document.createElement("script"), { src: address, onload: resolve, onerror: reject }));
  });
}

async function drawDiagram(container) {
  const [bpmn] = await Promise.all([fetch(container.dataset.bpmn).then((answer) => answer.text()), loadScript(container.dataset.library)]);
  const drawn = new bpmnvisu.BpmnVisualization({ container });
  const fit = { type: bpmnvisu.FitType.Center, margin: 14 };
  drawn.load(bpmn, { fit });
  new ResizeObserver(() => drawn.navigation.fit(fit)).observe(container);
  container.addEventListener("click", (event) => {
    if (event.target.closest(".is-failed, .is-waiting, .overlay-badge")) {
      document.getElementById("retry")?.setAttribute("open", "");
      document.querySelector(".hero").scrollIntoView({ behavior: "smooth" });
    }
  });
  return drawn;
}

/** A narrow screen shows only a part of the diagram, which should be the part that matters. */
function bringIntoView(shape, frame) {
  frame.scrollLeft += shape.getBoundingClientRect().left - frame.getBoundingClientRect().left - frame.clientWidth / 3;
}

async function showDiagramState() {
  const container = document.getElementById("diagram");
  if (!container) {
    return;
  }
  diagram ??= drawDiagram(container);
  const elements = (await diagram).bpmnElementsRegistry;
  for (const [id, state] of Object.entries(JSON.parse(document.getElementById("diagram-state").dataset.state))) {
    // A step that somebody has added to the BPMN by hand may have no shape.
    if (elements.getModelElementsByIds(id).length > 0) {
      elements.removeCssClasses(id, STATES.map((other) => "is-" + other));
      elements.addCssClasses(id, "is-" + state);
      elements.removeAllOverlays(id);
      if (MARKERS[state]) {
        const style = { font: { color: "#fff", size: 13 }, fill: { color: MARKERS[state] }, stroke: { color: MARKERS[state], width: 4 } };
        elements.addOverlays(id, { position: "top-right", label: state, style });
        bringIntoView(elements.getElementsByIds(id)[0].htmlElement, container.parentElement);
      }
    }
  }
}

function showChoices(form) {
  const ticked = form.querySelectorAll(`[name="${form.dataset.choices}"]:checked`).length;
  const all = form.querySelector('[name="all"]')?.checked;
  const bar = form.querySelector(".bulk");
  if (!bar) {
    return;
  }
  const label = bar.querySelector("[data-chosen]");
  label.dataset.idle ??= label.textContent;
  label.textContent = all ? "The whole list is chosen" : ticked > 0 ? `${ticked} chosen` : label.dataset.idle;
  bar.classList.toggle("active", Boolean(all || ticked));
  bar.querySelectorAll("button").forEach((button) => (button.disabled = !(all || ticked)));
  bar.querySelectorAll("[data-for]").forEach((field) => (field.hidden = field.dataset.for !== bar.querySelector("select").value));
}

document.addEventListener("change", (event) => {
  const form = event.target.closest("form[data-choices]");
  if (form) {
    if (event.target.matches("[data-all]")) {
      form.querySelectorAll(`[name="${form.dataset.choices}"]`).forEach((box) => (box.checked = event.target.checked));
    }
    showChoices(form);
  }
});

document.addEventListener("click", (event) => {
  const match = event.target.closest("[data-member]");
  if (match) {
    match.form.querySelector('[name="member"]').value = match.dataset.member;
    match.parentElement.querySelectorAll("button").forEach((other) => other.setAttribute("aria-pressed", other === match));
  }
  document.querySelectorAll(".menu[open]").forEach((menu) => {
    if (!menu.contains(event.target) && !event.target.closest("#diagram")) {
      menu.open = false;
    }
  });
});

document.addEventListener("htmx:afterSwap", showDiagramState);
document.addEventListener("htmx:afterRequest", (event) => (document.getElementById("offline").hidden = event.detail.xhr.status !== 0));
document.querySelectorAll("form[data-choices]").forEach(showChoices);
showDiagramState();

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.closest("form#query")?.requestSubmit();
  }
});
