export type { Call, Calls, CallsOptions, Dtype, Handlers, Tensor } from '@hawser/calls';
export { calls, tensor } from '@hawser/calls';
