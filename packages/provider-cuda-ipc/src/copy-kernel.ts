// The kernel that copies pieces, written in PTX so that building needs no toolkit. ISA 7.0 is CUDA
// 11.0's, which every later driver compiles for its own GPU.
//
// Block (x, y) works on piece x, whose threads stride over it together. They move the widest words
// that source and target are both aligned for, and the odd bytes at each end one to a thread.
//
// The fence before the flag covers only this GPU's own memory: the system's takes 0.8 µs longer.

export const KERNEL_NAME = 'copy_pieces';

/** Longer pieces are cut, so that one of them cannot keep a launch waiting on a single block. */
export const MAX_PIECE_BYTES = 256 << 10;

const UNROLL = 4;
/** Enough to fill a GPU. More would only read the table, across the bus, more often. */
const BLOCKS = 2048;

export function launchShape(pieces: number, bytes: number): { tiles: number; threads: number } {
  const each = bytes / pieces;
  const threads = Math.min(256, 32 * Math.ceil(each / (32 * 64)));
  const tiles = Math.ceil(Math.min(BLOCKS / pieces, each / (threads * 128)));
  return { tiles, threads };
}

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
  const byteAt = (offset: string): string => `
    add.u64 %a, %from, ${offset}; @%p ld.global.u8 %v0, [%a];
    add.u64 %a, %to, ${offset}; @%p st.global.u8 [%a], %v0;`;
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

export function copyKernel(): string {
  return `
  .version 7.0
  .target sm_52
  .address_size 64

  .visible .entry ${KERNEL_NAME}(.param .u64 table, .param .u64 to, .param .u64 from, .param .u64 size,
    .param .u64 flag, .param .u64 serial)
  {
    .shared .align 8 .b8 row[24];
    .reg .pred %p;
    .reg .b32 %x, %y, %z, %v<${4 * UNROLL}>;
    .reg .b64 %a, %to, %from, %size, %lane, %lanes, %head, %end, %step, %at<${UNROLL}>;

    ld.param.u64 %a, [table];
    ld.param.u64 %to, [to];
    ld.param.u64 %from, [from];
    ld.param.u64 %size, [size];
    setp.eq.u64 %p, %a, 0;
    @%p bra.uni START;
    mov.u32 %x, %ctaid.x;
    mov.u32 %z, %tid.x;
    mad.wide.u32 %a, %x, 32, %a;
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

  DONE:
    ld.param.u64 %a, [flag];
    setp.eq.u64 %p, %a, 0;
    @%p ret;
    barrier.sync 0;
    setp.ne.u64 %p, %lane, 0;
    @%p ret;
    membar.gl;
    ld.param.u64 %step, [serial];
    st.volatile.global.u64 [%a], %step;
    ret;
  }
`;
}
