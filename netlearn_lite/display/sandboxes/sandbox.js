// What the two sandboxes share. Each is a custom element that needs no kernel and no network.
// Its state is the JSON in its "state" attribute, which is also its value, as for any control.

// Make a node's children match some HTML, keeping the nodes that have the focus or the pointer.
function update(node, wanted) {
  const [old, fresh] = [[...node.childNodes], [...wanted.childNodes]];
  old.slice(fresh.length).forEach((extra) => extra.remove());
  fresh.forEach((next, i) => {
    const now = old[i];
    if (!now) return node.append(next);
    if (now.nodeName !== next.nodeName) return now.replaceWith(next);
    if (now.nodeType === Node.TEXT_NODE) return now.data === next.data || (now.data = next.data);
    for (const name of now.getAttributeNames()) next.hasAttribute(name) || now.removeAttribute(name);
    for (const { name, value } of next.attributes) now.setAttribute(name, value);
    if (now.nodeName === "INPUT") now.value = next.value;
    update(now, next);
  });
}

const sum = (numbers) => numbers.reduce((total, x) => total + x, 0);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const each = (items, draw) => items.map(draw).join("");
const button = (action, text, more = "") => `<button type="button" data-do="${action}" ${more}>${text}</button>`;
const meter = (name, share, text, colour) =>
  `<span>${name}</span><span class="bar"><i style="width:${100 * clamp(share, 0, 1)}%;background:${colour}"></i></span><b>${text}</b>`;

// A subclass has puzzles, begin(puzzle), measure(), draw(numbers), and a method for each data-do.
class Sandbox extends HTMLElement {
  connectedCallback() {
    if (this.shadowRoot) return;
    const root = this.attachShadow({ mode: "open" });
    root.innerHTML = `<style>${STYLE}</style><div class="box"></div>`;
    this.done = new Set();
    this.toggleAttribute("data-lm-suppress-shortcuts", true); // JupyterLab's keys
    this.toggleAttribute("data-prevent-swipe", true); // a deck's swipes
    root.addEventListener("click", (event) => this.press(event));
    root.addEventListener("keydown", (event) => this.onKey(event));
    root.addEventListener("pointerdown", (event) => this.onPointer(event));
    // Some browsers ignore touch-action inside an SVG, and would scroll in place of a drag.
    root.addEventListener("touchmove", (event) => event.target.closest(".handle") && event.preventDefault(), { passive: false });
    root.addEventListener("input", (event) => {
      event.stopPropagation();
      this.change(() => this.slide(+event.target.dataset.at, +event.target.value));
    });
    this.value = this.getAttribute("state") ?? JSON.stringify(this.begin(+this.dataset.puzzle));
    this.parentNode.querySelector?.(":scope > :is(picture, img)")?.remove(); // the still
  }

  get value() {
    return JSON.stringify(this.state);
  }

  set value(text) {
    this.state = JSON.parse(text);
    this.render();
  }

  change(action) {
    action();
    this.render();
    this.dispatchEvent(new Event("input", { bubbles: true }));
  }

  render() {
    const { puzzle } = this.state, numbers = (this.numbers = this.measure());
    const solved = this.puzzles[puzzle].solved?.(numbers, this.state);
    if (solved) this.done.add(puzzle);
    const tab = ({ name }, i) =>
      button("open", `${this.done.has(i) ? "✓ " : ""}${name}`, `data-at="${i}" aria-pressed="${i === puzzle}"`);
    const page = document.createElement("template");
    page.innerHTML = `<div class="row tabs">${each(this.puzzles, tab)}</div>
      <p class="goal ${solved ? "solved" : ""}" role="status">${solved ? `<b>Solved.</b> ${solved}` : this.puzzles[puzzle].aside?.(this.state) || this.puzzles[puzzle].goal}</p>
      ${this.draw(numbers)}`;
    update(this.shadowRoot.querySelector(".box"), page.content);
    this.setAttribute("state", this.value);
  }

  open(puzzle) {
    this.state = this.begin(puzzle);
  }

  // Where a pointer is, in the coordinates of the picture that it is over.
  place({ clientX, clientY }, picture) {
    const box = picture.getBoundingClientRect(), { width, height } = picture.viewBox.baseVal;
    const scale = Math.min(box.width / width, box.height / height);
    return [
      (clientX - box.left - box.width / 2) / scale + width / 2,
      (clientY - box.top - box.height / 2) / scale + height / 2,
    ];
  }

  press(event) {
    const control = event.target.closest("[data-do]");
    if (!control || control.ariaDisabled === "true" || this.dragged) return;
    this.change(() => this[control.dataset.do](+control.dataset.at, event));
  }

  onKey(event) {
    const { target, key } = event;
    this.dragged = false;
    if (event.defaultPrevented) return; // A deck has claimed the key.
    if (key === " " || key === "Enter") {
      if (target.matches(".handle[data-do]")) event.preventDefault(), this.press(event);
    } else if (key.startsWith("Arrow") && target.matches(".handle")) {
      const [dx, dy] = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] }[key.slice(5)];
      event.preventDefault();
      this.change(() => this.nudge(+target.dataset.at, dx, dy));
    } else if (/^(Home|End)$/.test(key) && target.matches(".handle[role=slider]")) {
      event.preventDefault();
      this.change(() => this.give(+target.dataset.at, +(key === "End")));
    } else if (!(target.matches("input") && /^(Arrow|Home|End)/.test(key))) return;
    event.stopPropagation();
  }

  // A press on a handle is a click, until the pointer has moved a little.
  onPointer(down) {
    const handle = down.target.closest(".handle");
    this.dragged = false;
    if (!handle || down.button) return;
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (move) => {
      this.dragged ||= Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > 6;
      if (this.dragged) this.change(() => this.drag(+handle.dataset.at, ...this.place(move, handle.ownerSVGElement)));
    };
    handle.onlostpointercapture = () => (handle.onpointermove = null);
  }
}
