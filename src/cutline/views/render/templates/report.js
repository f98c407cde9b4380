// Every number was worked out in Python. This only finds a stop of the slider, and shows it.
const byId = (id) => document.getElementById(id);
const { sliders, stops: compressed } = JSON.parse(byId("sliders").textContent);
const explorer = byId("explorer");
const [range, typed, goal, bound] = ["threshold", "typed", "goal", "bound"].map(byId);
const readouts = [...explorer.querySelectorAll("[data-metric]")];
const metrics = readouts.map((readout) => readout.dataset.metric);
let chosen = 0;
let findAgain = null; // the reader's last request, which another model answers too

// Python writes infinity as "inf". Any other text that is no number gives NaN.
const number = (text) => (text.trim() ? Number(text.trim().replace(/inf$/, "Infinity")) : NaN);
const valueAt = ([, , values], metric) => parseFloat(values[metrics.indexOf(metric)]);

function tell(message, fields = {}) {
  const template = message ? byId("answer").dataset[message] : "";
  byId("answer").textContent = template.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  byId("answer").className = message === "met" ? "" : "unmet";
}

// The goal's bound, from 0.9 or 90%. Values have four decimals, so it may have no more.
function goalBound() {
  const text = bound.value.trim();
  const value = number(text.endsWith("%") ? `${text.slice(0, -1)}e-2` : text);
  return value >= 0 && value <= 1 && Number(value.toFixed(4)) === value ? value : null;
}

function show() {
  const { stops, at, command, sign: side } = sliders[chosen];
  const [threshold, cells, values] = stops[at];
  byId("at").textContent = threshold;
  byId("sign").textContent = side;
  range.dir = side === "≤" ? "rtl" : "ltr"; // stops flag ever fewer rows, and scores rise rightward
  range.max = stops.length - 1;
  range.value = at;
  range.setAttribute("aria-valuetext", threshold);
  for (const cell of explorer.querySelectorAll("[data-cell]")) {
    cell.textContent = cells[cell.dataset.cell];
  }
  readouts.forEach((readout, index) => {
    const [value, interval = ""] = values[index].split(" ");
    readout.textContent = value;
    readout.nextElementSibling.textContent = interval;
    readout.parentNode.querySelector("i").style.width = `${100 * Number(value) || 0}%`;
  });
  for (const handle of explorer.querySelectorAll(".handle")) {
    const slider = sliders[handle.dataset.model];
    const point = slider.stops[slider.at].at(-1)[handle.dataset.point];
    handle.classList.toggle("chosen", slider === sliders[chosen]);
    handle.setAttribute("visibility", point ? "visible" : "hidden");
    if (point) {
      handle.setAttribute("cx", point[0]);
      handle.setAttribute("cy", point[1]);
    }
  }
  const { sign } = goal.selectedOptions[0].dataset;
  byId("promise").hidden = goalBound() === null;
  const words = command.join(`${goal.value}${sign}${goalBound()}`).split(/(?<= )/);
  byId("command").replaceChildren(
    ...words.map((word) => Object.assign(document.createElement("span"), { textContent: word })),
  );
  for (const note of explorer.querySelectorAll("[data-for]")) {
    note.hidden = !command[0].startsWith(note.dataset.for);
  }
  for (const status of explorer.querySelectorAll(".copied")) status.textContent = "";
}

function findThreshold() {
  const slider = sliders[chosen];
  const { categories } = slider;
  const place = categories.length ? (text) => categories.indexOf(text.trim()) + 1 || NaN : number;
  const wanted = place(typed.value);
  if (Number.isNaN(wanted)) {
    const message = categories.length ? "noCategory" : "noNumber";
    return tell(typed.value.trim() && message, { names: categories.join(", ") });
  }
  const thresholds = slider.stops.map(([threshold]) => place(threshold));
  const within = Math.min(Math.max(wanted, Math.min(...thresholds)), Math.max(...thresholds));
  const distances = thresholds.map((at) => (at === within ? 0 : Math.abs(at - within)));
  slider.at = distances.lastIndexOf(Math.min(...distances));
  const fields = { typed: typed.value.trim(), at: slider.stops[slider.at][0] };
  tell(thresholds[slider.at] === wanted ? "" : "nearest", fields);
}

function findGoal() {
  const slider = sliders[chosen];
  const [metric, wanted, option] = [goal.value, goalBound(), goal.selectedOptions[0]];
  typed.value = "";
  if (wanted === null) return tell("noShare");
  const wrongSide = option.dataset.sign === ">=" ? "-" : "+";
  const meeting = slider.stops.filter((stop) => {
    const [value, [, , , sides]] = [valueAt(stop, metric), stop];
    if (value === wanted) return sides[metrics.indexOf(metric)] !== wrongSide;
    return wrongSide === "-" ? value > wanted : value < wanted;
  });
  // The fewest false alarms for a recall; for any other goal, first the most recall.
  const best = meeting.findLast(
    (stop) => metric === "recall" || valueAt(stop, "recall") === valueAt(meeting[0], "recall"),
  ) ?? meeting[0];
  if (best) slider.at = slider.stops.indexOf(best);
  const fields = { goal: `${option.text} ${wanted}`, at: slider.stops[slider.at][0] };
  tell(best ? "met" : "unmet", fields);
}

function answer(find) {
  findAgain = find;
  if (find) find();
  else tell("");
  show();
}

range.addEventListener("input", () => {
  sliders[chosen].at = Number(range.value);
  typed.value = "";
  answer(null);
});
typed.addEventListener("input", () => answer(findThreshold));
for (const input of [goal, bound]) input.addEventListener("input", () => answer(findGoal));
byId("goals").addEventListener("submit", (event) => {
  event.preventDefault();
  answer(findGoal);
});
for (const choice of explorer.querySelectorAll("[name=model]")) {
  choice.addEventListener("change", () => {
    chosen = Number(choice.value);
    explorer.className = `c${chosen}`;
    answer(findAgain);
  });
}
for (const button of explorer.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const [source, status] = [byId(button.dataset.copy), button.nextElementSibling];
    try {
      await navigator.clipboard.writeText(source.textContent);
      status.textContent = explorer.dataset.copied;
    } catch {
      getSelection().selectAllChildren(source); // a page served without HTTPS has no clipboard
      status.textContent = explorer.dataset.selected;
    }
  });
}

const bytes = Uint8Array.from(atob(compressed), (letter) => letter.charCodeAt(0));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
new Response(unpacked).json().then((byModel) => {
  byModel.forEach((stops, index) => (sliders[index].stops = stops));
  explorer.dataset.live = "";
  show();
});
