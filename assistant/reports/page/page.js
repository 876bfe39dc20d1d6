const words = document.getElementById("words");
const kind = document.getElementById("kind");
const facets = [...document.querySelectorAll(".facet")];
const items = [...document.querySelectorAll(".item")].map((element) => ({
  element,
  kind: element.closest("section").dataset.kind,
  // The actions' wording is the same everywhere, and would match most searches.
  text: [element.closest("article").querySelector(".title"), ...element.childNodes]
    .filter((part) => !part.classList?.contains("actions"))
    .map((part) => part.textContent.toLowerCase())
    .join(" "),
}));

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = facets.filter((facet) => facet.value);
  const filtering = wanted.length > 0 || chosen.length > 0 || kind.value !== "";
  for (const item of items) {
    const inSection = !kind.value || item.kind === kind.value;
    const fits = chosen.every((facet) => item.element.dataset[facet.id] === facet.value);
    item.element.hidden = !inSection || !fits || !wanted.every((word) => item.text.includes(word));
  }
  // The first page stays, so that no filter hides the summary.
  for (const group of document.querySelectorAll("section, article + article")) {
    group.hidden = filtering && !group.querySelector(".item:not([hidden])");
  }
  const among = items.filter((item) => chosen.every((facet) => facet.id in item.element.dataset));
  const shown = among.filter((item) => !item.element.hidden).length;
  document.getElementById("shown").value = filtering ? `${shown} of ${among.length} shown` : "";
}

for (const control of [words, kind, ...facets]) control.addEventListener("input", filter);
document.querySelector("search").hidden = items.length === 0;
filter();
