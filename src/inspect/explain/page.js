// The last character asks for text, since some phones have a pawn emoji.
const GLYPHS = { p: "♟\uFE0E", n: "♞", b: "♝", r: "♜", q: "♛", k: "♚" };
const board = document.getElementById("board");

function drawBoard({ fen, from, to }) {
  const letters = fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, count => " ".repeat(count));
  const cells = [];
  for (let place = 0; place < 64; place++) {
    const index = board.dataset.bottom === "White" ? place : 63 - place;
    const file = index % 8;
    const rank = 8 - Math.floor(index / 8);
    const square = "abcdefgh"[file] + rank;
    const letter = letters[index];
    const cell = document.createElement("div");
    cell.textContent = GLYPHS[letter.toLowerCase()] ?? "";
    cell.className = letter === letter.toUpperCase() ? "white" : "black";
    cell.classList.toggle("dark", (file + rank) % 2 === 1);
    cell.classList.toggle("moved", square === from || square === to);
    cell.dataset.label = (place >= 56 ? square[0] : "") + (place % 8 === 0 ? square[1] : "");
    cells.push(cell);
  }
  board.replaceChildren(...cells);
  board.ariaLabel = fen;
  document.getElementById("fen").textContent = fen;
}

function lineTo(row) {
  const rows = new Set([row]);
  for (let node = row.closest("details"); node; node = node.parentElement.closest("details")) {
    rows.add(node.firstElementChild);
  }
  const titles = [...rows].reverse().map(step => step.querySelector("b").textContent.replace("*", ""));
  const line = titles.slice(1).join(" ") || "The start";
  return row.classList.contains("skipped") ? `${line} (not played)` : line;
}

function choose(event) {
  const row = event.target.closest(".row");
  if (!row) return;
  document.querySelector(".chosen")?.classList.remove("chosen");
  row.classList.add("chosen");
  document.getElementById("line").textContent = lineTo(row);
  drawBoard(row.dataset);
}

document.addEventListener("click", choose);
document.addEventListener("focusin", choose);
drawBoard(document.querySelector(".row").dataset);
