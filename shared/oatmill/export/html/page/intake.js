// Taking files in: by drop or by picker, with the options and the choice of whether to store them.

class Intake {
  constructor(onFiles) {
    const switches = Object.entries(SWITCHES).map(([name, label]) => drawTick(name, "true", label));
    refill(byId("switches"), switches);
    byId("options").addEventListener("change", () => this.summarize());
    // Asking wakes the OCR function, so it waits until someone looks.
    byId("settings").addEventListener("toggle", () => this.listLanguages());

    byId("storing").querySelector(`[value=${remembered("localStorage", "storing") === "yes" ? "yes" : "no"}]`).checked =
      true;
    byId("storing").addEventListener("change", ({ target }) => remembered("localStorage", "storing", target.value));

    byId("files").addEventListener("change", ({ target }) => {
      onFiles([...target.files]);
      target.value = "";
    });
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dragging", type === "dragover");
        if (type === "drop") onFiles([...event.dataTransfer.files]);
      });
    }
  }

  get stores() {
    return byId("storing").querySelector(":checked").value === "yes";
  }

  get options() {
    const form = new FormData(byId("options"));
    return { ...Object.fromEntries(form), ocr_language: form.getAll("ocr_language").join("+") };
  }

  summarize() {
    const labels = [...byId("options").querySelectorAll("label:has(:checked)")].map((label) => label.textContent);
    byId("chosen-options").textContent = labels.join(", ");
  }

  async listLanguages() {
    const list = byId("languages");
    if (!byId("settings").open || list.querySelector("input")) return;
    refill(list, html("span", { class: "quiet" }, "Asking the stack…"));
    try {
      const { languages } = await callApi("GET", "languages");
      refill(
        list,
        languages.map(({ code, name }) => drawTick("ocr_language", code, name)),
      );
    } catch (error) {
      refill(list, html("span", { class: "failed" }, reword(error.message)));
    }
  }
}

function drawTick(name, value, label) {
  return html("label", { class: "toggle" }, html("input", { type: "checkbox", name, value }), label);
}
