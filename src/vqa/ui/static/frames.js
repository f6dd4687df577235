// Step the player from frame to frame, by the frames' own times: a video's rate need not be constant.

const frameTimes = new Map();

function loadFrameTimes() {
  const address = document.querySelector("[data-frames]")?.dataset.frames;
  if (address && !frameTimes.has(address)) frameTimes.set(address, fetch(address).then((reply) => reply.json()));
  return frameTimes.get(address);
}

const frameOnScreen = (times) => Math.max(0, times.findLastIndex((time) => time <= player().currentTime + INTO_THE_FRAME / 2));

async function step(by) {
  const times = await loadFrameTimes();
  if (!times || !player()) return;
  player().pause();
  seek(times[Math.min(Math.max(frameOnScreen(times) + by, 0), times.length - 1)]);
}

document.addEventListener("click", (click) => {
  const by = click.target.closest("[data-step]")?.dataset.step;
  if (by) step(Number(by));
});

document.addEventListener("keydown", (press) => {
  const by = { ",": -1, ".": 1, "<": -10, ">": 10 }[press.key];
  if (by && !press.target.matches("input, textarea") && !press.ctrlKey && !press.metaKey) step(by);
});

setInterval(async () => {
  const readout = document.querySelector("#teach .frame");
  const times = readout?.offsetParent && player() && (await loadFrameTimes());
  if (!times) return;
  const frame = frameOnScreen(times);
  readout.textContent = `${times[frame].toFixed(3)} s · frame ${frame}`;
}, 80);
