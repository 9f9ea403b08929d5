// Reads the blocks that page.py wrote. Nothing is parsed until a view needs it.

const block = (id) => JSON.parse(document.getElementById(id).textContent);
const summary = block("summary");
const parsedRows = new Map();

function rowsOf(kind) {
  if (!parsedRows.has(kind)) {
    const shelves = [...document.getElementsByClassName(`${kind}-rows`)].map((node) => JSON.parse(node.textContent));
    parsedRows.set(
      kind,
      shelves.flatMap((rows, shelf) => rows.map((row, slot) => ({ ...row, shelf, slot }))),
    );
  }
  return parsedRows.get(kind);
}

async function unpack(id) {
  const bytes = Uint8Array.from(atob(block(id)), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Undefined if the report does not hold it. */
async function detailOf(kind, id) {
  const row = rowsOf(kind).find((row) => row.id === id);
  return row && (await unpack(`${kind}-${row.shelf}`))[row.slot];
}
