export function thirdParty(transport, fault = 'none') {
  return {
    module: new URL('open.js', import.meta.url).href,
    transport,
    options: { transports: transport, settings: { [transport]: { fault } } },
  };
}
