import { addon } from './addon.js';

// V8 counts a view's length as memory, touched or not, and collects the whole heap whenever that
// count has grown by 64 MiB. With a view for each peer, connecting would take quadratic time. So
// V8 is told of views ahead of time, in steps that grow, and each view then takes its share of that.

/** Up to here, V8's count is left alone. */
const FEW_BYTES = 32 << 20;
/** The reserve is at most this many times the views that are open. */
const AHEAD = 3;

let total = 0;
let open = 0;
let reserve = 0;

/** Changes how much external memory V8 counts, beyond what it knows of. */
export function addBallast(byteLength: number): void {
  addon().setBallast((total += byteLength));
}

function setReserve(byteLength: number): void {
  addBallast(byteLength - reserve);
  reserve = byteLength;
}

/** Call just after opening a view. */
export function countView(byteLength: number): void {
  open += byteLength;
  if (reserve >= byteLength) setReserve(reserve - byteLength);
  else if (open >= FEW_BYTES) setReserve(AHEAD * open);
}

/** Call once that view is closed. */
export function uncountView(byteLength: number): void {
  open -= byteLength;
  if (reserve > AHEAD * open) setReserve(AHEAD * open);
}
