"""What a person does on the page."""

from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect


class Visit:
    def __init__(self, page, url):
        self.page, self.faults = page, []
        page.on("request", self._note_request)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        # A request that the policy blocks never shows as one.
        page.on(
            "console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text)
        )
        page.goto(url)

    def _note_request(self, request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
            self.faults.append(request.url)

    def __call__(self, selector):
        return self.page.locator(selector)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()

    def send(self, path, name=None, button="Open a video"):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files({"name": name or path.name, "mimeType": "", "buffer": path.read_bytes()})

    def open(self, path, name=None):
        self.send(path, name)
        self.wait_for(name or path.name)

    def wait_for(self, name):
        expect(self("#status .name")).to_have_text(name)
        self.page.wait_for_function("document.querySelector('#player video')?.readyState >= 2")

    def type(self, selector, text):
        self(selector).fill(text)
        self(selector).press("Enter")

    def ask(self, question):
        self.type("#question input", question)

    def player(self, attribute):
        return self("#player video").evaluate(f"video => video.{attribute}")

    def brightness_at(self, time, across=0.5):
        """Return how bright the browser's own picture is then, from 0 to 255."""
        return self("#player video").evaluate(
            """async (video, [time, across]) => {
                await new Promise((done) => { video.onseeked = done; video.currentTime = time; });
                const canvas = new OffscreenCanvas(16, 16).getContext("2d");
                canvas.drawImage(video, 0, 0, 16, 16);
                return canvas.getImageData(16 * across, 8, 1, 1).data[1];
            }""",
            [time, across],
        )

    def download(self, name, folder):
        with self.page.expect_download() as download:
            self.press(name, "link")
        path = Path(folder, download.value.suggested_filename)
        download.value.save_as(path)
        return path
