// Pass the panels' buttons and edits on to the server.

document.addEventListener("click", (click) => {
  const button = click.target.closest("[data-do]");
  if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  notice.textContent = "";
  // Rows are about to move, and text that was refused must not stay behind in another's cell.
  for (const cell of button.closest("#timeline, #teach")?.querySelectorAll("[name]") ?? []) cell.value = cell.defaultValue;
  const row = button.closest("[data-row]")?.dataset.row;
  const text = button.dataset.text ?? button.parentElement.querySelector(".naming")?.value;
  act({ do: button.dataset.do, text, row, time: player()?.currentTime ?? 0 });
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Enter" || !target.matches(".naming")) return;
  target.parentElement.querySelector("[data-do=mark]").click();
  target.blur(); // So that the keys step again.
});

document.addEventListener("change", ({ target }) => {
  const row = target.closest("#timeline [data-row]");
  if (row) {
    const cells = [...row.querySelectorAll("input")].map((cell) => [cell.name, cell.value]);
    act({ do: "edit", row: row.dataset.row, ...Object.fromEntries(cells) });
  } else if (target.matches("#timeline .summary")) {
    act({ do: "summary", text: target.value });
  } else if (target.matches("#teach [name=text]")) {
    act({ do: "rename", row: target.closest("[data-row]").dataset.row, text: target.value });
  }
});
