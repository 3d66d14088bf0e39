/** The options of the commands that report what `open` would do. */
export const reportOptions = {
  json: { type: 'boolean', help: 'Print JSON' },
  config: {
    type: 'string',
    short: 'c',
    placeholder: 'file',
    help: 'Read this configuration file',
  },
} as const;
