// Fits each slide to the screen once its formulas are typeset, and then starts reveal.js.
const CONTROLS = ".body .nl-controls :is(input, select), .body .nl-sandbox";
const BOTTOM = 690;
const SHORTEST_PICTURE = 300;
const LEGIBLE = 20; // pixels, for the letters in a picture

function overhang(slide) {
  const body = slide.querySelector(".body");
  return body.getBoundingClientRect().bottom - slide.getBoundingClientRect().top - BOTTOM;
}

function fits(slide) {
  const body = slide.querySelector(".body");
  const right = (box) => box.getBoundingClientRect().right;
  return (
    overhang(slide) <= 0.5 &&
    [...body.querySelectorAll("pre")].every((box) => box.scrollWidth <= box.clientWidth + 2) &&
    [...body.querySelectorAll("table, mjx-math")].every((box) => right(box) <= right(body) + 1)
  );
}

function fitPictures(slide, pictures) {
  slide.style.removeProperty("--picture");
  if (overhang(slide) <= 0) return;
  const height = pictures[0].offsetHeight - Math.ceil(overhang(slide) / pictures.length);
  slide.style.setProperty("--picture", `${Math.max(height, SHORTEST_PICTURE)}px`);
}

function smallestLetters(picture) {
  const { width, height } = picture.getBoundingClientRect();
  return picture.dataset.letters * Math.min(width / picture.getAttribute("width"), height / picture.getAttribute("height"));
}

// A picture gives way first, until its letters are small. Then its caption goes to the notes, and
// the rest closes up. Last, everything shrinks. The tests say how far is too far.
function fit(slide) {
  const body = slide.querySelector(".body");
  const pictures = [...body.querySelectorAll("img")];
  if (pictures.length) fitPictures(slide, pictures);
  if (body.querySelector(".nl-sandbox") || pictures.some((p) => smallestLetters(p) < LEGIBLE)) {
    body.classList.add("tight");
    slide.querySelector(".notes").prepend(...body.querySelectorAll("figcaption"));
    if (pictures.length) fitPictures(slide, pictures);
  }
  if (!pictures.length && body.querySelector(".cell_output table")) {
    body.classList.add("roomy");
    body.classList.toggle("roomy", fits(slide));
  }
  for (let percent = 100; percent >= 30; percent -= 5) {
    body.style.zoom = percent / 100;
    if (fits(slide)) return;
  }
}

// A control keeps the arrows, Home and End only if the keyboard brought the focus there, and never
// the keys that a clicker sends. Any other key goes to the deck.
function shareKeys() {
  let pointed = false;
  addEventListener("pointerdown", () => (pointed = true), true);
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") pointed = false;
    if (!event.target.matches?.(CONTROLS) || /^(Tab|Shift)$/.test(event.key)) return;
    if (!pointed && event.target.shadowRoot && /^(Arrow|Home|End| $|Enter)/.test(event.key)) return;
    if (!pointed && /^(Arrow|Home|End)/.test(event.key)) return event.stopPropagation();
    if (/^(Page|Arrow| |Home|End)/.test(event.key)) event.preventDefault();
    event.composedPath()[0].blur();
  }, true);
}

// The speaker's window shows a copy of the deck in a frame. A control moved in either copy
// moves in the other. The copy keeps calling, so that a reloaded projector finds it again.
function mirrorControls() {
  const controls = [...document.querySelectorAll(CONTROLS)];
  const projector = parent !== window && parent.opener;
  const others = new Set(projector ? [projector] : []);
  const settings = () => controls.map((control) => control.value);
  let origin, met = false;
  addEventListener("input", () => others.forEach((to) => to === origin || to.postMessage({ settings: settings() }, "*")));
  addEventListener("message", ({ data, source }) => {
    if (data?.calling) {
      if (others.has(source) || source.parent.opener !== window) return;
      others.add(source);
      if (!data.settings) source.postMessage({ settings: settings() }, "*");
    }
    if (!others.has(source) || !data?.settings) return;
    [origin, met] = [source, true];
    controls.forEach((control, i) => {
      if (control.value === data.settings[i]) return;
      control.value = data.settings[i];
      control.dispatchEvent(new Event("input", { bubbles: true }));
    });
    origin = undefined;
  });
  const call = () => projector.postMessage({ calling: true, settings: met && settings() }, "*");
  if (projector) call(), setInterval(call, 500);
}

// On paper, each click of the talk is a page: a copy of its slide, with later parts left blank.
addEventListener("beforeprint", () => {
  document.querySelector(".printed")?.remove();
  const pages = Object.assign(document.createElement("div"), { className: "printed slides" });
  const slides = [...document.querySelectorAll(".reveal .slides > section")];
  for (const slide of slides) {
    for (let shown = 0; shown <= slide.querySelectorAll(".body .fragment").length; shown++) {
      const page = pages.appendChild(document.createElement("section"));
      page.style.setProperty("--picture", slide.style.getPropertyValue("--picture"));
      page.append(...slide.cloneNode(true).querySelectorAll(":scope > :not(.notes)"));
      page.dataset.number = `${slides.indexOf(slide) + 1} / ${slides.length}`;
      // A link to this machine's disk would be dead on any other.
      page.querySelectorAll("a").forEach((link) => link.protocol === "file:" && link.removeAttribute("href"));
      page.querySelectorAll(".fragment").forEach((part, i) => {
        part.style.visibility = i < shown ? "inherit" : "hidden";
      });
    }
  }
  document.body.append(pages);
});
addEventListener("afterprint", () => document.querySelector(".printed")?.remove());

addEventListener("load", async () => {
  await MathJax.startup.promise;
  document.body.offsetHeight; // Lay the page out, so that the formulas' fonts begin to load.
  await document.fonts.ready;
  document.querySelectorAll(".slides > section").forEach(fit);
  shareKeys();
  mirrorControls();
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    transition: "none",
    slideNumber: "c/t",
    controls: false,
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
});
