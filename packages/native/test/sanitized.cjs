// Preloaded by scripts/sanitize.sh into every process and worker, to swap the addon.
const { dlopen } = process;

process.dlopen = (module, path, ...rest) =>
  dlopen(module, path.endsWith('/hawser.node') ? process.env.SANITIZED_ADDON : path, ...rest);
