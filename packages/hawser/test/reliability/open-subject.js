export async function openSubject({ module, options }, core) {
  const { open } = await import(module);
  return open({ ...options, settings: { ...options?.settings, core } });
}
