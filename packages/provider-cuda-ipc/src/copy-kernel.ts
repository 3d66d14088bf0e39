// The kernel that copies pieces, written in PTX so that building needs no toolkit. ISA 7.0 is CUDA
// 11.0's, which every later driver compiles for its own GPU.
//
// In each of its entries, the threads of a piece stride over it together. They move the widest
// words that source and target are both aligned for, and the odd bytes at each end one to a thread.

const UNROLL = 4;

const byteAt = (offset: string): string => `
    add.u64 %a, %from, ${offset}; @%p ld.global.u8 %v0, [%a];
    add.u64 %a, %to, ${offset}; @%p st.global.u8 [%a], %v0;`;

function words(width: 1 | 4 | 16): string {
  const type = { 1: 'u8', 4: 'u32', 16: 'v4.u32' }[width];
  const value = (n: number): string =>
    width === 16 ? `{%v${4 * n}, %v${4 * n + 1}, %v${4 * n + 2}, %v${4 * n + 3}}` : `%v${n}`;
  const each = (line: (n: number) => string): string =>
    Array.from({ length: UNROLL }, (_, n) => line(n)).join('\n');
  const load = (n: number): string =>
    `add.u64 %a, %from, %at${n}; ld.global.${type} ${value(n)}, [%a];`;
  const store = (n: number): string =>
    `add.u64 %a, %to, %at${n}; st.global.${type} [%a], ${value(n)};`;
  return `
  WIDTH_${width}:
    neg.s64 %head, %to;
    and.b64 %head, %head, ${width - 1};
    min.u64 %head, %head, %size;
    sub.u64 %end, %size, %head;
    and.b64 %end, %end, ${-width};
    add.u64 %end, %end, %head;
    setp.lt.u64 %p, %lane, %head; ${byteAt('%lane')}
    add.u64 %at0, %end, %lane;
    setp.lt.u64 %p, %at0, %size; ${byteAt('%at0')}
    mad.lo.u64 %at0, %lane, ${width}, %head;
    mul.lo.u64 %step, %lanes, ${width};
  MANY_${width}:
    ${each((n) => (n === 0 ? '' : `add.u64 %at${n}, %at${n - 1}, %step;`))}
    setp.ge.u64 %p, %at${UNROLL - 1}, %end;
    @%p bra ONE_${width};
    ${each(load)}
    ${each(store)}
    add.u64 %at0, %at${UNROLL - 1}, %step;
    bra MANY_${width};
  ONE_${width}:
    setp.ge.u64 %p, %at0, %end;
    @%p bra DONE;
    ${load(0)}
    ${store(0)}
    add.u64 %at0, %at0, %step;
    bra ONE_${width};`;
}

/** Copies `size` bytes from `from` to `to`, as `lane` of `lanes`, and goes on at its end. */
const copy = (): string => `
    xor.b64 %step, %to, %from;
    and.b64 %a, %step, 3;
    setp.ne.u64 %p, %a, 0;
    @%p bra WIDTH_1;
    and.b64 %a, %step, 15;
    setp.ne.u64 %p, %a, 0;
    @%p bra WIDTH_4;
    ${words(16)}
    ${words(4)}
    ${words(1)}
  DONE:`;

/** Each parameter is loaded into the register of its name. */
const entry = (name: string, parameters: readonly string[], body: string): string => `
  .visible .entry ${name}(${parameters.map((each) => `.param .u64 ${each}`).join(', ')})
  {
    .reg .pred %p;
    .reg .b32 %x, %y, %z, %v<${4 * UNROLL}>;
    .reg .b64 %a, %lane, %lanes, %head, %end, %step, %at<${UNROLL}>;
    ${parameters.map((each) => `.reg .b64 %${each}; ld.param.u64 %${each}, [${each}];`).join('\n')}
    ${body}
    ret;
  }`;

const BLOCK_LANES = `
    mov.u32 %x, %tid.x;
    cvt.u64.u32 %lane, %x;
    mov.u32 %x, %ntid.x;
    cvt.u64.u32 %lanes, %x;`;

/** Block (x, y) works on the table's row x. */
const copyPieces = (): string =>
  entry(
    'copy_pieces',
    ['table', 'to', 'from', 'size'],
    `
    .shared .align 8 .b8 row[24];
    setp.eq.u64 %p, %table, 0;
    @%p bra.uni START;
    mov.u32 %x, %ctaid.x;
    mov.u32 %z, %tid.x;
    mad.wide.u32 %a, %x, 32, %table;
    mad.wide.u32 %a, %z, 8, %a;
    mov.u64 %step, row;
    mad.wide.u32 %step, %z, 8, %step;
    setp.lt.u32 %p, %z, 3;
    @%p ld.global.u64 %a, [%a];
    @%p st.shared.u64 [%step], %a;
    bar.sync 0;
    ld.shared.u64 %to, [row];
    ld.shared.u64 %from, [row+8];
    ld.shared.u64 %size, [row+16];

  START:
    mov.u32 %x, %ntid.x;
    mov.u32 %y, %nctaid.y;
    mul.wide.u32 %lanes, %x, %y;
    mov.u32 %y, %ctaid.y;
    mov.u32 %z, %tid.x;
    mad.lo.u32 %z, %y, %x, %z;
    cvt.u64.u32 %lane, %z;
    ${copy()}`,
  );

/** How a table of pages is read: the size of a row, its fetch, and the addresses that it gives. */
const TABLES = {
  /** Two 32-bit indices, into the target's and the source's pages. */
  copy_pages: {
    rowBytes: 8,
    fetch: `@%p ld.global.u64 %a, [%a]; @%p st.shared.u64 [%end], %a;`,
    locate: `
    ld.shared.v2.u32 {%x, %y}, [%step];
    cvt.u32.u64 %z, %size;
    mad.wide.u32 %to, %x, %z, %to;
    mad.wide.u32 %from, %y, %z, %from;`,
  },
  /** Two addresses, so that the pages may lie in any number of allocations. */
  copy_addressed_pages: {
    rowBytes: 16,
    fetch: `@%p ld.global.v2.u64 {%to, %from}, [%a]; @%p st.shared.v2.u64 [%end], {%to, %from};`,
    locate: `ld.shared.v2.u64 {%to, %from}, [%step];`,
  },
};

/**
 * Block (x, y) works on tile x of the pages in group y, with a row of threads for each. Its first
 * threads fetch the group's rows of the table, which so cross the bus together.
 */
const copyPages = (name: keyof typeof TABLES, { rowBytes, fetch, locate } = TABLES[name]): string =>
  entry(
    name,
    ['table', 'to', 'from', 'size', 'tileBytes', 'count'],
    `
    .shared .align ${rowBytes} .b8 pairs[${32 * rowBytes}];
    ${BLOCK_LANES}
    mov.u32 %x, %ctaid.y;
    mov.u32 %y, %ntid.y;
    mul.wide.u32 %a, %x, %y;
    mad.lo.u64 %table, %a, ${rowBytes}, %table;
    sub.u64 %count, %count, %a;
    cvt.u32.u64 %z, %count;
    min.u32 %z, %z, %y;
    mov.u32 %x, %tid.x;
    mov.u32 %y, %tid.y;
    mov.u64 %step, pairs;
    setp.eq.u32 %p, %y, 0;
    setp.lt.and.u32 %p, %x, %z, %p;
    mad.wide.u32 %a, %x, ${rowBytes}, %table;
    mad.wide.u32 %end, %x, ${rowBytes}, %step;
    ${fetch}
    bar.sync 0;
    setp.ge.u32 %p, %y, %z;
    @%p ret;

    mad.wide.u32 %step, %y, ${rowBytes}, %step;
    ${locate}
    mov.u32 %x, %ctaid.x;
    cvt.u32.u64 %z, %tileBytes;
    mul.wide.u32 %a, %x, %z;
    add.u64 %to, %to, %a;
    add.u64 %from, %from, %a;
    sub.u64 %size, %size, %a;
    min.u64 %size, %size, %tileBytes;
    ${copy()}`,
  );

/**
 * One block, which raises a flag. A piece with a thread for each byte skips the loops. The fence
 * covers only this GPU's own memory: the system's takes 0.8 µs longer.
 */
function copyShort(): string {
  const raise = `
    barrier.sync 0;
    setp.ne.u64 %p, %lane, 0;
    @%p ret;
    membar.gl;
    st.volatile.global.u64 [%flag], %serial;`;
  return entry(
    'copy_short',
    ['to', 'from', 'size', 'flag', 'serial'],
    `
    ${BLOCK_LANES}
    setp.gt.u64 %p, %size, %lanes;
    @%p bra.uni LONGER;
    setp.lt.u64 %p, %lane, %size; ${byteAt('%lane')}
    ${raise}
    ret;
  LONGER:
    ${copy()}
    ${raise}`,
  );
}

export function copyKernel(): string {
  return `
  .version 7.0
  .target sm_52
  .address_size 64
  ${copyPieces()}
  ${copyPages('copy_pages')}
  ${copyPages('copy_addressed_pages')}
  ${copyShort()}
`;
}
