import { fakeEnv } from '../../../native/test/fakes/aws.js';
import { fakeCudaEnv } from '../../../native/test/fakes/index.js';
import { libraries, noHeaders, standIn } from '../../../fabric/test/libraries.js';
import { thirdParty } from '../conformance/providers/subject.js';

const module = new URL('../../dist/index.js', import.meta.url).href;

const all = {
  shm: { options: { transports: 'shm' } },
  'shm without cross-memory attach': {
    options: { transports: 'shm', settings: { shm: { crossMemoryAttach: false } } },
  },
  tcp: { options: { transports: 'tcp', settings: { tcp: { threads: 2 } } } },
  'tcp without the addon': {
    module: new URL('../conformance/without-addon.js', import.meta.url).href,
    env: { NODE_OPTIONS: '--no-addons' },
  },
  'the control link': { options: { transports: 'cuda-ipc' } },
  'cuda-ipc on the fake driver': { device: 'cuda:0', env: fakeCudaEnv },
  'efa on the stand-in': { options: standIn(), unavailable: libraries.system.unavailable },
  'the fake efa with Neuron memory': {
    options: { transports: 'efa', settings: { neuron: { divideCores: 'never' } } },
    device: 'neuron:0',
    env: fakeEnv('fabric', 'neuron'),
    unavailable: noHeaders,
  },
  'a provider of late puts': thirdParty('courier'),
};

/** Every transport. `device` is a kind of memory to use beside the host's. */
export const subjects = Object.fromEntries(
  Object.entries(all).map(([name, subject]) => [name, { module, ...subject }]),
);

/** Declares a test for each subject, or for those named. */
export function forSubjects(test, title, body, names = Object.keys(subjects)) {
  for (const name of names) {
    const subject = subjects[name];
    if (subject.unavailable) test.skip(`${name}: ${title} (${subject.unavailable})`, body);
    else test(`${name}: ${title}`, (t) => body(t, subject));
  }
}
