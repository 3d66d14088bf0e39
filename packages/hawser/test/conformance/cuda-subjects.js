/** CUDA memory by each route that it can take. `shared` goes into every subject. */
export function cudaSubjects(where, shared) {
  const base = { memory: ['cuda:0'], ...shared };
  return {
    [`CUDA memory ${where}`]: { ...base, transport: 'cuda-ipc' },
    [`CUDA memory staged through shm ${where}`]: {
      ...base,
      transport: 'shm',
      options: { transports: 'shm' },
    },
  };
}
