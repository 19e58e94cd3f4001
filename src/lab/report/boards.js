// Two boards for a lost pair, made when it is first opened. One slider steps through both games.
const lost = document.getElementById("lost");
const names = [lost.dataset.first, lost.dataset.second];
// The selector asks for the pawn as text, and not as an emoji.
const GLYPHS = { k: "♚", q: "♛", r: "♜", b: "♝", n: "♞", p: "♟\uFE0E" };
const words = (text) => text.split(" ").filter(Boolean);

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// The squares from a8 on after so many moves, and those that the last of them changed.
function replay(fen, changes, plies) {
  const squares = [...fen.split(" ")[0].replaceAll("/", "").replace(/\d/g, (gap) => ".".repeat(gap))];
  let changed = [];
  for (const move of changes.slice(0, plies)) {
    changed = move.match(/.../g).map(([file, rank, piece]) => {
      const square = 8 * (8 - rank) + "abcdefgh".indexOf(file);
      squares[square] = piece;
      return square;
    });
  }
  return { squares, changed };
}

// The first player has White in game 0. Returns a function that shows the game after so many moves.
function addGame(parent, pair, number) {
  const game = pair.games[number];
  const [moves, scores, changes] = [game.moves, game.scores, game.changes].map(words);
  const fields = pair.opening.split(" ");
  const firstPly = 2 * fields[5] + (fields[1] === "b" ? 1 : 0);
  const figure = add(parent, "figure");
  const black = add(figure, "p", { className: "player" });
  const board = add(figure, "div", { className: "board" });
  const cells = Array.from({ length: 64 }, () => add(board, "span"));
  const white = add(figure, "p", { className: "player" });
  const lines = [white, black].map((line, colour) => {
    add(line, colour === number ? "b" : "span", { textContent: names[colour ^ number] });
    return add(line, "span");
  });
  const caption = add(figure, "figcaption");

  return (wanted) => {
    const plies = Math.min(wanted, changes.length);
    const { squares, changed } = replay(pair.opening, changes, plies);
    cells.forEach((cell, square) => {
      const piece = squares[square];
      cell.textContent = GLYPHS[piece.toLowerCase()] ?? "";
      cell.classList.toggle("white", piece < "a");
      cell.classList.toggle("dark", (square + (square >> 3)) % 2 === 1);
      cell.classList.toggle("moved", changed.includes(square));
    });
    const last = firstPly + plies - 1;
    lines[last % 2].textContent = scores[plies - 1] ?? "";
    lines[1 - (last % 2)].textContent = scores[plies - 2] ?? "";
    const move = plies ? `${last >> 1}${last % 2 ? "..." : "."}${moves[plies - 1]}` : "The opening";
    caption.textContent = plies === changes.length ? `${move} (${game.result})` : move;
  };
}

function addBoards(details) {
  const pair = JSON.parse(details.dataset.pair);
  const boards = add(details, "div", { className: "boards" });
  const games = [0, 1].map((number) => addGame(boards, pair, number));
  const max = Math.max(...pair.games.map((game) => words(game.changes).length));
  const controls = add(details, "div", { className: "controls" });
  const button = (textContent, ariaLabel, plies) =>
    add(controls, "button", { textContent, ariaLabel, onclick: () => show(plies()) });
  const show = (plies) => {
    slider.value = plies;
    games.forEach((showGame) => showGame(slider.valueAsNumber));
  };
  button("‹", "One move back", () => slider.valueAsNumber - 1);
  button("›", "One move on", () => slider.valueAsNumber + 1);
  const slider = add(controls, "input", { type: "range", min: 0, max, ariaLabel: "Moves played" });
  slider.oninput = () => show(slider.valueAsNumber);
  button("Parting", "Where the games part", () => pair.alike + 1);
  show(pair.alike + 1);
}

for (const details of lost.children) {
  details.addEventListener("toggle", () => addBoards(details), { once: true });
}
lost.firstElementChild.open = true;
