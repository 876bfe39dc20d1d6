const words = document.getElementById("words");
const kind = document.getElementById("kind");
const items = [...document.querySelectorAll(".item")].map((element) => ({
  element,
  kind: element.closest("section").dataset.kind,
  text: [element.closest("article").querySelector(".title"), element]
    .map((part) => part.textContent.toLowerCase())
    .join(" "),
}));

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const filtering = wanted.length > 0 || kind.value !== "";
  for (const item of items) {
    const inSection = !kind.value || item.kind === kind.value;
    item.element.hidden = !inSection || !wanted.every((word) => item.text.includes(word));
  }
  // The first page stays, so that no filter hides the summary.
  for (const group of document.querySelectorAll("section, article + article")) {
    group.hidden = filtering && !group.querySelector(".item:not([hidden])");
  }
  const shown = items.filter((item) => !item.element.hidden).length;
  document.getElementById("shown").value = filtering ? `${shown} of ${items.length} shown` : "";
}

words.addEventListener("input", filter);
kind.addEventListener("input", filter);
document.querySelector("search").hidden = items.length === 0;
filter();
