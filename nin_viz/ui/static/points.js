// Clicks and taps on a chart's points.
// Plotly's own selection takes the point last hovered, which a tap or a quick click has not set.

const REACH_PX = 20; // as far as Plotly's hover label reaches
const SLIP_PX = 10;
const charts = new Map();
let pressed = null;

export function listenToChart(owner, key, report) {
  charts.set(owner, { selector: `.st-key-${key}`, report });
}

export function forgetChart(owner) {
  charts.delete(owner);
}

// On the window, because Plotly covers the page between a press and its release.
addEventListener("pointerdown", (event) => (pressed = pointUnder(event)), true);
addEventListener(
  "pointerup",
  (event) => {
    if (pressed && distance(pressed.event, event) <= SLIP_PX) pressed.report();
    pressed = null;
  },
  true,
);

function pointUnder(event) {
  const chart = [...charts.values()].find(({ selector }) => event.target.closest(`${selector} .draglayer`));
  if (!chart || event.button !== 0) return null;
  const [nearest] = [...event.target.closest(chart.selector).querySelectorAll(".scatterlayer .point")]
    .map((point) => ({ point, away: distance(centre(point), event) }))
    .sort((one, other) => one.away - other.away);
  if (!nearest || nearest.away > REACH_PX) return null;
  // From the data that Plotly binds to them: hidden curves and points have no element to count.
  const place = nearest.point.__data__.i;
  const curve = nearest.point.closest(".trace").__data__[0].trace.index;
  return { event, report: () => chart.report({ place, curve }) };
}

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
