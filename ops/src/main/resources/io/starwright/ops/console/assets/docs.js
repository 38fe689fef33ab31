// Narrows a page of tables to the rows that hold a word. A table whose heading has it stays whole.
const find = document.getElementById("find");
if (find) {
  find.hidden = false;
  find.addEventListener("input", () => {
    const word = find.value.trim().toLowerCase();
    const has = (element) => element.textContent.toLowerCase().includes(word);
    const cards = [...document.querySelectorAll("[data-findable]")];
    for (const card of cards) {
      const isWhole = has(card.querySelector("header"));
      const rows = [...card.querySelectorAll("tbody tr")];
      rows.forEach((row) => (row.hidden = !isWhole && !has(row)));
      card.hidden = rows.every((row) => row.hidden);
    }
    document.getElementById("unfound").hidden = cards.some((card) => !card.hidden);
  });
}
