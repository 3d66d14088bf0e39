import { execFileSync } from 'node:child_process';
import { fabricAddon } from '@hawser/native';

const headers = fabricAddon().fabricVersion !== undefined;
const installed = /libfabric\.so\.1 /.test(execFileSync('/sbin/ldconfig', ['-p']).toString());
const { LIBFABRIC_2_DIR, REQUIRE_LIBFABRIC } = process.env;

function lacking(reason) {
  if (reason && REQUIRE_LIBFABRIC) throw new Error(`REQUIRE_LIBFABRIC is set, but ${reason}.`);
  return reason;
}

/** Why nothing of EFA can be tested here, if that is so. */
export const noHeaders = lacking(!headers && 'the addon was built without libfabric-dev');

/** The real libraries: the system's, and a 2.x in the folder that LIBFABRIC_2_DIR names. */
export const libraries = {
  system: {
    name: "the system's libfabric",
    unavailable: noHeaders || lacking(!installed && 'libfabric is not installed'),
    env: {},
  },
  second: {
    name: 'libfabric 2',
    unavailable: noHeaders || lacking(!LIBFABRIC_2_DIR && 'LIBFABRIC_2_DIR is not set'),
    env: { LD_LIBRARY_PATH: LIBFABRIC_2_DIR },
  },
};

export const STAND_IN = 'tcp;ofi_rxm';

/** For `open`. */
export function standIn(device = 'lo') {
  return { transports: 'efa', settings: { efa: { fabricProvider: STAND_IN, devices: [device] } } };
}
