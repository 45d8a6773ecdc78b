// The sandbox of posteriors: the reader spreads mass over eight thresholds, and is certified.
const DELTA = 0.05, NEAR = 0.002, TRIALS = 1000;
const SIZES = ["m", "m/χ*", "s"];
const TOP = 196, FLOOR = 286; // of the posterior's bars, in the picture

const entropyTerm = (q, p) => (q > 0 ? q * Math.log(q / p) : 0);
const dot = (a, b) => sum(a.map((x, i) => x * b[i]));
const digits = (x) => x.toFixed(3);

function certify(posterior, risks, n) {
  const risk = Math.min(dot(posterior, risks), 1);
  const divergence = Math.max(sum(posterior.map((q) => entropyTerm(q, 1 / posterior.length))), 0);
  const budget = (divergence + Math.log((2 * Math.sqrt(n)) / DELTA)) / n;
  let [low, bound] = [risk, 1];
  for (let step = 0; step < 40; step++) {
    const p = (low + bound) / 2;
    if (entropyTerm(risk, p) + entropyTerm(1 - risk, 1 - p) <= budget) low = p;
    else bound = p;
  }
  return { risk, divergence, bound };
}

// The least certificate belongs to a Gibbs posterior, so it is enough to search over the tilt.
function leastBound(risks, n) {
  return Math.min(...Array.from({ length: 200 }, (_, k) => {
    const tilted = risks.map((risk) => Math.exp(-(1.05 ** k) * (risk - Math.min(...risks))));
    return certify(tilted.map((x) => x / sum(tilted)), risks, n).bound;
  }));
}

class Posteriors extends Sandbox {
  puzzles = [
    {
      name: "Best certificate",
      goal: `Eight classifiers each say “yes” above a threshold. Drag the bars to move the posterior, until its certificate is within ${NEAR} of the best possible.`,
      solved: ({ bound, best }) => bound <= best + NEAR &&
        "You put more mass where there are fewer mistakes, but only as far as the mistakes saved were worth the divergence. Try a new sample.",
    },
    {
      name: "With sharing",
      goal: `Now 400 ratings share 60 lecturers, and all the ratings of one lecturer agree. Choose a safe n, and come within ${NEAR} of the best safe certificate.`,
      solved: ({ bound, bestSafe }, { size }) => size > 0 && bound <= bestSafe + NEAR &&
        "Weights let each lecturer count once. Colouring is safe too, but one busy lecturer sets the weight of every rating.",
    },
    {
      name: "Break n = m",
      goal: "Pretend that the 400 ratings are independent, with n = m. Move the posterior and draw new samples, until the certificate falls below the true risk.",
      solved: ({ bound, truth }, { size }) => size === 0 && bound < truth &&
        `The certificate promises ${digits(bound)}, but the truth is ${digits(truth)}. A few busy lecturers were lucky. Now switch to n = s.`,
      aside: ({ size }) => size > 0 &&
        "This n is safe, so the certificate is higher and seldom fails. Press “Try 1,000” to count the failures, or go back to n = m.",
    },
  ];

  // The design has the thresholds, their true risks, and the law of an answer.
  get design() {
    return (this.parsed ??= JSON.parse(this.dataset.design));
  }

  begin(puzzle) {
    const { thresholds } = this.design, sample = JSON.parse(this.dataset.starts)[puzzle];
    return { puzzle, sample, posterior: thresholds.map(() => 1 / thresholds.length), size: +(puzzle === 1), failures: null };
  }

  // Each lecturer has a mark, an answer, and a number of ratings that all repeat them.
  // With n = s a rating has the weight 1/degree. Otherwise the weights are equal.
  fit({ marks, answers, degrees }, size) {
    const m = sum(degrees), loads = degrees.map((degree) => (size === 2 ? 1 : degree));
    const errors = (t) => marks.map((mark, v) => +(mark > t !== answers[v]));
    const risks = this.design.thresholds.map((t) => dot(errors(t), loads) / sum(loads));
    return { risks, n: [m, m / Math.max(...degrees), degrees.length][size] };
  }

  measure() {
    const { sample, posterior, size } = this.state, fits = SIZES.map((_, k) => this.fit(sample, k));
    const least = fits.map(({ risks, n }) => leastBound(risks, n)), { risks, n } = fits[size];
    return {
      risks, n, ...certify(posterior, risks, n), truth: dot(posterior, this.design.truths),
      sizes: fits.map((fit) => fit.n), best: least[size], bestSafe: Math.min(least[1], least[2]),
    };
  }

  newSample() {
    const { degrees } = this.state.sample, marks = degrees.map(Math.random), { cut, noise } = this.design;
    return { degrees, marks, answers: marks.map((mark) => mark > cut !== Math.random() < noise) };
  }

  // What the reader can do.
  redraw() {
    this.state.sample = this.newSample();
  }

  repeat() {
    const samples = Array.from({ length: TRIALS }, () => this.newSample());
    this.state.failures = SIZES.map((_, size) => samples.filter((sample) => {
      const { risks, n } = this.fit(sample, size);
      return certify(this.state.posterior, risks, n).bound < this.numbers.truth;
    }).length);
  }

  resize(size) {
    this.state.size = size;
  }

  // The other classifiers share what is left, in their old proportions.
  give(at, mass) {
    const others = this.state.posterior.map((q, i) => (i === at ? 0 : q + 1e-12));
    const share = clamp(mass, 0, 1);
    this.state.posterior = others.map((q, i) => (i === at ? share : (q / sum(others)) * (1 - share)));
    this.state.failures = null;
  }

  drag(at, _, y) {
    this.give(at, (FLOOR - y) / (FLOOR - TOP));
  }

  tap(at, event) {
    if (event.type === "click") this.drag(at, ...this.place(event, event.target.ownerSVGElement));
  }

  nudge(at, dx, dy) {
    this.give(at, this.state.posterior[at] + 0.02 * (dx - dy));
  }

  drawPicture({ risks }) {
    const { sample: { marks, answers, degrees }, posterior, size } = this.state, { thresholds, truths } = this.design;
    const x = (mark) => 30 + 322 * mark, y = (risk) => 170 - 140 * Math.min(risk, 0.6);
    const height = (mass) => FLOOR - mass * (FLOOR - TOP);
    const person = (mark, v) => `<circle cx="${x(mark)}" cy="${(answers[v] ? 18 : 50) + ((v * 5) % 13) - 6}"
      r="${size === 2 ? 3 : 2 + Math.sqrt(degrees[v])}" fill="var(--${answers[v] ? "green" : "orange"})" fill-opacity="0.65"/>`;
    const column = (t, i) => `<path class="faint" d="M${x(t)} 6V${TOP - 20}" stroke-dasharray="1 3"/>
      <path d="M${x(t) - 9} ${y(truths[i])}h18" stroke="currentColor" stroke-width="2"/>
      <circle cx="${x(t)}" cy="${y(risks[i])}" r="4.5" fill="var(--blue)"/>
      <g class="handle" data-do="tap" data-at="${i}" tabindex="0" role="slider" aria-orientation="vertical"
          aria-label="Mass on the threshold ${t}" aria-valuenow="${Math.round(100 * posterior[i])}">
        <rect x="${x(t) - 16}" y="${TOP - 8}" width="32" height="${FLOOR - TOP + 12}" fill="transparent"/>
        <rect x="${x(t) - 13}" y="${TOP}" width="26" height="${FLOOR - TOP}" rx="3" fill="var(--wash)"/>
        <rect x="${x(t) - 13}" y="${height(posterior[i])}" width="26" height="${FLOOR - height(posterior[i])}" fill="var(--blue)"/>
        <rect x="${x(t) - 15}" y="${height(posterior[i]) - 2.5}" width="30" height="5" rx="2.5" fill="currentColor"/>
        <text class="small" x="${x(t)}" y="${height(posterior[i]) - 11}">${Math.round(100 * posterior[i])}%</text></g>
      <text x="${x(t)}" y="${FLOOR + 12}">${t}</text>`;
    const prior = height(1 / thresholds.length);
    return `<svg viewBox="0 0 360 308" role="group" aria-label="The sample, each threshold's risks, and the posterior">
      <text class="start" x="4" y="18">yes</text><text class="start" x="4" y="50">no</text>${each(marks, person)}
      <path class="faint" d="M0 68H360M30 ${y(0)}H352M30 ${y(0.4)}H352"/>
      <text class="start" x="4" y="${y(0)}">0</text><text class="start" x="4" y="${y(0.4)}">0.4</text>
      <circle cx="130" cy="80" r="4.5" fill="var(--blue)"/><text class="start" x="139" y="80">empirical risk</text>
      <path d="M242 80h14" stroke="currentColor" stroke-width="2"/><text class="start" x="260" y="80">true risk</text>
      <text class="start" x="4" y="${TOP + 8}">posterior</text><text class="start" x="4" y="${prior}">prior</text>
      <text class="start" x="4" y="${FLOOR + 12}">threshold</text>
      <path d="M42 ${prior}${each(thresholds, (t) => `H${x(t) - 13}m26 0`)}" stroke="currentColor" stroke-dasharray="3 2"/>${each(thresholds, column)}</svg>`;
  }

  draw(numbers) {
    const { risk, divergence, bound, truth, best, bestSafe, sizes } = numbers, { puzzle, size, failures } = this.state;
    const fails = bound < truth, shared = puzzle > 0;
    const gauge = (name, x, colour) => meter(name, x, digits(x), colour);
    const choice = (name, k) => button("resize", `${name} = ${+sizes[k].toFixed(1)}`, `data-at="${k}" aria-pressed="${k === size}"`);
    const count = (name, k) => `${failures[k]} with n&nbsp;=&nbsp;${name}`;
    const verdict = fails ? "<b>The certificate fails on this sample.</b>" : "The certificate holds on this sample.";
    return `<div class="panels"><div>${this.drawPicture(numbers)}</div><div>
      <div class="meters">
        ${gauge("Empirical risk", risk, "var(--blue)")}
        ${meter("KL", divergence / Math.log(8), digits(divergence), "var(--orange)")}
        ${gauge("<b>Certificate</b>", bound, `var(--${fails ? "red" : "green"})`)}
        ${gauge("True risk", truth, "currentColor")}
        ${puzzle < 2 ? gauge(shared ? "Best safe" : "Best possible", shared ? bestSafe : best, "var(--line)") : ""}</div>
      <p class="note">${verdict} ${shared && size === 0 ? "Nothing proves it: n = m is not safe here." : `It fails on at most ${100 * DELTA}% of samples.`}</p>
      <div class="row sizes" role="group" aria-label="The effective size n">${shared ? `<span>n:</span>${each(SIZES, choice)}` : `n = m = ${sizes[0]} independent students`}</div>
      <div class="row tools">${button("redraw", "New sample")}${button("repeat", "Try 1,000")}${button("open", "Reset", `data-at="${puzzle}"`)}</div>
      <p class="note" role="status">${failures ? `Failures of this posterior’s certificate in 1,000 new samples: ${SIZES.slice(0, shared ? 3 : 1).map(count).join(", ")}.` : ""}</p>
    </div></div>`;
  }
}
customElements.get("nl-posteriors") || customElements.define("nl-posteriors", Posteriors);
