import { existsSync, readdirSync } from 'node:fs';
import { hasGpu } from '../../../native/test/fakes/index.js';
import { conform } from './declare.js';
import { efaSubject } from './efa-subjects.js';

// Asked of the kernel's drivers, so that a fault of ours cannot turn a failure into a skip.
const driver = '/sys/bus/pci/drivers/efa';
const hasEfa = existsSync(driver) && readdirSync(driver).some((name) => name.includes(':'));
const hasNeuron = existsSync('/dev/neuron0');

await conform({
  'EFA hardware': efaSubject([], {}, !hasEfa && 'there is no EFA device'),
  'EFA hardware with CUDA memory': efaSubject(
    ['cuda:0'],
    {},
    !(hasEfa && hasGpu) && 'there is no EFA device, or no GPU',
  ),
  'EFA hardware with Neuron memory': efaSubject(
    ['neuron:0'],
    {},
    !(hasEfa && hasNeuron) && 'there is no EFA device, or no NeuronCore',
  ),
  'Neuron hardware, staged through shm': {
    ...efaSubject(['neuron:0'], {}, !hasNeuron && 'there is no NeuronCore'),
    transport: 'shm',
    options: { transports: 'shm' },
    skips: [],
  },
});
