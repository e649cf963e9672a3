// Searching ignores case and marks, so that a plain keyboard finds "ọ̀rọ̀" and "ışık".
const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\p{Mn}/gu, "").replaceAll("ı", "i");
const [search, kind, shown] = ["search", "kind", "shown"].map((id) => document.getElementById(id));
const rows = [...document.querySelectorAll("#words tbody tr")];
const texts = rows.map((row) => fold([...row.querySelectorAll("bdi")].map((word) => word.textContent).join(" ")));

function filter() {
  const query = fold(search.value.trim());
  rows.forEach((row, at) => {
    row.hidden = !texts[at].includes(query) || (kind.value !== "" && !row.classList.contains(kind.value));
  });
  shown.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

search.addEventListener("input", filter);
kind.addEventListener("change", filter);
filter();
