// Record from the camera. Neither the preview nor the file is mirrored, so left stays left.

const camera = element.querySelector("#camera");
const preview = camera.querySelector("video");
const toggle = camera.querySelector("[data-camera=toggle]");
let recorder;

element.querySelector("[data-camera=open]").addEventListener("click", async () => {
  notice.textContent = "";
  try {
    preview.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
    toggle.textContent = "Start recording";
    camera.showModal();
  } catch (error) {
    const cause = isSecureContext ? error.message : "browsers allow it only on localhost or over HTTPS";
    notice.textContent = `The camera is not available: ${cause}`;
  }
});

toggle.addEventListener("click", () => {
  if (recorder?.state === "recording") return camera.close();
  recorder = new MediaRecorder(preview.srcObject);
  recorder.ondataavailable = ({ data }) => {
    send(new File([data], `recording.${data.type.includes("mp4") ? "mp4" : "webm"}`), "open");
  };
  recorder.start();
  toggle.textContent = "Stop and use";
});

camera.querySelector("[data-camera=close]").addEventListener("click", () => camera.close());

// However the dialog is closed, a recording is kept and the camera goes off.
camera.addEventListener("close", () => {
  if (recorder?.state === "recording") recorder.stop();
  for (const track of preview.srcObject.getTracks()) track.stop();
});
