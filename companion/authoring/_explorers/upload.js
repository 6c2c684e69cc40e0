// The upload button. Of a file beyond the limit it sends only the name and the size.
function render({ model, el }) {
  const button = document.createElement("button");
  button.className = "jupyter-button widget-upload companion-upload";
  button.textContent = model.get("description");
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    const { name, type, size, lastModified } = file;
    const content = size > model.get("limit") ? new ArrayBuffer(1) : await file.arrayBuffer();
    input.value = "";
    model.set("value", [{ name, type, size, content, last_modified: lastModified }]);
    model.save_changes();
  });
  el.append(button, input);
}

export default { render };
