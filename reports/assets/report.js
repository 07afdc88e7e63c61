"use strict";

const sourceLine = document.getElementById("source-line");

// A column stands for several variants when their code is identical, and shows if any is chosen.
function showChosenVariants(workload) {
  const chosen = [...workload.querySelectorAll(".controls input:checked")].map((box) => box.value);
  for (const column of workload.querySelectorAll(".column[data-sides]")) {
    column.hidden = !column.dataset.sides.split(" ").some((side) => chosen.includes(side));
  }
}

// Highlights everything that comes from one source line, and shows that line's text.
function tieTo(workload, place) {
  for (const line of document.querySelectorAll(".tied")) line.classList.remove("tied");
  sourceLine.hidden = !place;
  if (!place) return;
  const selector = `[data-line="${CSS.escape(place)}"]`;
  for (const line of workload.querySelectorAll(selector)) line.classList.add("tied");
  const source = workload.querySelector(`.source ${selector}`);
  sourceLine.textContent = `${place}  ${source ? source.textContent.trim() : ""}`;
}

for (const workload of document.querySelectorAll(".workload")) {
  workload.addEventListener("change", () => showChosenVariants(workload));
  workload.addEventListener("mouseover", (event) => tieTo(workload, event.target.dataset?.line));
  workload.addEventListener("mouseleave", () => tieTo(workload, undefined));
  showChosenVariants(workload);
}
