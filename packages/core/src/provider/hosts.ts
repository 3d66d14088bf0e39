/** Takes a host as people write it: with spaces around it, or an IPv6 address in brackets. */
export function tidyHost(text: string): string {
  const host = text.trim();
  return /^\[[^[\]]+\]$/.test(host) ? host.slice(1, -1) : host;
}

/** What is wrong with a tidy host, as the end of a sentence about it. */
export function hostFault(host: string): string | undefined {
  if (host.includes('://')) return 'is a URL. Give only its host, and the port apart.';
  if (/^([^:]*|\[.*\]):\d+$/.test(host)) return 'has a port in it. Give the port apart.';
  if (host.includes('/'))
    return 'has a slash in it. Give one name or address, with no prefix length.';
  if (host !== '' && !/[\s,'"[\]\0$]/.test(host)) return undefined;
  return 'is not one name or address, such as node1, 10.0.0.1 or [fd00::1].';
}

export function describePlace({ host, port }: { host: string; port: number }): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
