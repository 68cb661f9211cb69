
"use strict";
const filter = document.getElementById("filter");

// A row stays when each word of the filter is in the row or in its rule's heading.
function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  let shown = 0;
  let listed = 0;
  for (const finding of document.querySelectorAll(".finding")) {
    const heading = finding.querySelector(".badge").textContent + " " + finding.querySelector("h2").textContent;
    const rows = [...finding.querySelectorAll("tbody tr")];
    for (const row of rows) {
      row.hidden = !matches(heading + " " + row.textContent);
    }
    const kept = rows.filter((row) => !row.hidden).length;
    finding.hidden = kept === 0 && !matches(heading);
    shown += kept;
    listed += rows.length;
  }
  document.getElementById("shown").value = words.length ? `${shown} of ${listed} listed rows` : "";
}

if (filter) {
  filter.parentElement.hidden = false;
  filter.addEventListener("input", applyFilter);
}
