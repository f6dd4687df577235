// The scripts in this folder run as one function, to which Gradio passes `element` and `trigger`.
// This one moves the player to any time that is clicked, and keeps the playheads with it.

const player = () => document.querySelector("#player video");
// Browsers round a time down to their own clock, which can land on the frame before.
const INTO_THE_FRAME = 0.001;

function seek(seconds) {
  if (player()) player().currentTime = seconds + INTO_THE_FRAME;
}

document.addEventListener("click", (click) => {
  const link = click.target.closest("[data-seek]");
  const track = click.target.closest("[data-duration]");
  if (link) {
    click.preventDefault();
    seek(Number(link.dataset.seek));
    if (!link.matches("input")) player()?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  } else if (track) {
    const box = track.getBoundingClientRect();
    seek(((click.clientX - box.left) / box.width) * track.dataset.duration);
  }
});

// A timer, because `timeupdate` is too coarse and panels come and go while the video is paused.
setInterval(() => {
  const time = player()?.currentTime ?? 0;
  for (const head of document.querySelectorAll(".playhead")) {
    head.style.left = `${Math.min(100, (100 * time) / head.parentElement.dataset.duration)}%`;
  }
}, 40);
