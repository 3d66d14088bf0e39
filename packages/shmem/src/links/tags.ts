/** Every message between PEs has one of these tags. Each team takes one from FIRST_TEAM up. */
export const USER = 0;
export const NOTE = 1;
export const FIRST_TEAM = 2;
