// Fits each slide to the screen once its formulas are typeset, and then starts reveal.js.
const BOTTOM = 690;
const SMALLEST = 0.8;

function fits(slide) {
  const body = slide.querySelector(".body");
  const bottom = body.getBoundingClientRect().bottom - slide.getBoundingClientRect().top;
  const right = (box) => box.getBoundingClientRect().right;
  return (
    bottom <= BOTTOM &&
    [...body.querySelectorAll("pre")].every((box) => box.scrollWidth <= box.clientWidth + 2) &&
    [...body.querySelectorAll("table, mjx-math")].every((box) => right(box) <= right(body))
  );
}

function shrink(slide, smallest) {
  const body = slide.querySelector(".body");
  for (let zoom = 1; zoom >= smallest - 0.001; zoom -= 0.05) {
    body.style.zoom = zoom;
    if (fits(slide)) return true;
  }
  return false;
}

// Move the last block of `from` to the start of `to`. A lone proof or list is itself divided.
function moveLast(from, to) {
  const blocks = [...from.children].filter((block) => !block.matches(".admonition-title"));
  const last = blocks.at(-1);
  if (blocks.length > 1) {
    to.prepend(last);
    // A formula takes the sentence that leads up to it along.
    if (last.matches("div.math") && blocks.length > 2) to.prepend(blocks.at(-2));
    return true;
  }
  if (!last?.matches(".admonition, .admonition > div:not(.math), ul, ol, div.cell")) return false;
  const rest = last.rest ?? last.cloneNode(false);
  if (!moveLast(last, rest)) return false;
  if (!last.rest) to.prepend((last.rest = rest));
  if (last.matches("ol")) rest.start = last.start + last.children.length;
  return true;
}

function fit(slide) {
  if (shrink(slide, SMALLEST)) return;
  const body = slide.querySelector(".body");
  const next = slide.cloneNode(true);
  const rest = next.querySelector(".body");
  rest.replaceChildren();
  body.style.zoom = 0.9;
  while (!fits(slide) && moveLast(body, rest));
  shrink(slide, 0.3);
  if (rest.children.length) {
    slide.after(next);
    fit(next);
  }
}

addEventListener("load", async () => {
  await MathJax.startup.promise;
  document.body.offsetHeight; // Lay the page out, so that the formulas' fonts begin to load.
  await document.fonts.ready;
  document.querySelectorAll(".slides > section").forEach(fit);
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    center: false,
    hash: true,
    transition: "none",
    slideNumber: "c/t",
    controls: false,
    keyboardCondition: (event) => !event.target.matches?.("input, select"),
    plugins: [RevealNotes],
  });
});
