// Each PE loads this first. Node opens its debugger on SIGUSR1 unless something listens for that.
process.on('SIGUSR1', () => undefined);
