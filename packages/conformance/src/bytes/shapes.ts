/** A way of holding bytes. A `list` has pieces of every kind of memory, whatever its own `kind`. */
export interface Shape {
  readonly form: 'buffer' | 'shared' | 'registered' | 'region' | 'subregion' | 'list';
  readonly kind: string;
}

export const BUFFER: Shape = { form: 'buffer', kind: 'host' };
export const REGION: Shape = { form: 'region', kind: 'host' };
export const LIST: Shape = { form: 'list', kind: 'host' };

export function regions(kinds: readonly string[]): Shape[] {
  return kinds.map((kind) => ({ form: 'region', kind }));
}

/** The shapes that a peer can be given a key to. */
export function exportable(kinds: readonly string[]): Shape[] {
  return [
    ...regions(kinds),
    ...kinds.map((kind): Shape => ({ form: 'subregion', kind })),
    { form: 'registered', kind: 'host' },
  ];
}

export function everyShape(kinds: readonly string[]): Shape[] {
  return [BUFFER, { form: 'shared', kind: 'host' }, ...exportable(kinds), LIST];
}

/** Every combination of one from each. */
export function pairs<A, B>(first: readonly A[], second: readonly B[]): [A, B][] {
  return first.flatMap((a) => second.map((b): [A, B] => [a, b]));
}
