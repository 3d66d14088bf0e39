export { type Calls, calls, type CallsOptions, type Handlers } from './calls.js';
export type { Dtype } from './dtypes.js';
export type { Call } from './server.js';
export { type Tensor, tensor } from './tensor.js';
