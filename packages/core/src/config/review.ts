import { hostFault } from '../provider/hosts.js';
import { variableFor } from './names.js';
import type { Decided } from './sections.js';
import { isSecret } from './values.js';

/** `$NAME`, `${NAME}`, `$(NAME)`, `%NAME%`, `{{ name }}` and `<name>`. */
const UNEXPANDED = /^["']?(\$[a-z_]\w*|%\w+%|<[\w -]+>)["']?$|\$[{(]|\{\{/i;

function faultOf({ setting, value }: Decided): string | undefined {
  if (isSecret(setting) && UNEXPANDED.test(String(value).trim())) {
    return 'looks like a variable that was not expanded. Hawser takes it as written, so anybody could guess it. Give the secret itself.';
  }
  if (setting.type === 'string' && setting.format === 'host') return hostFault(String(value));
  return setting.review?.(value as never);
}

/** Warnings of values that load, and yet cannot be what was meant. */
export function reviewSettings(decided: readonly Decided[]): string[] {
  return decided.flatMap((one) => {
    const { path, setting, given } = one;
    if (given !== undefined) {
      const fault = faultOf(one);
      return fault === undefined ? [] : given.say(fault);
    }
    // These guard something, so a template that left one empty has turned that off.
    if (!isSecret(setting) && !path.at(-1)!.startsWith('tls')) return [];
    return [variableFor(...path), ...(setting.otherVariables ?? [])]
      .filter((name) => process.env[name] !== undefined)
      .map(
        (name) =>
          `${name} is empty, so ${path.join('.')} is not set. Give it a value, or unset it.`,
      );
  });
}
