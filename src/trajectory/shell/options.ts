/** A command's arguments, split as `getopt` would. */
export class Options {
  readonly operands: string[] = [];
  private readonly given: (readonly [name: string, value: string])[] = [];

  /** `valued` names the options that take a value, without dashes and separated by spaces. `-20` is named `#`. */
  constructor(args: readonly string[], valued = '') {
    const takesValue = new Set(valued.split(' '));
    const rest = [...args];
    for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
      if (arg === '--') this.operands.push(...rest.splice(0));
      else if (/^-\d+$/.test(arg)) this.given.push(['#', arg.slice(1)]);
      else if (arg.startsWith('--')) {
        const [, name = '', value] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
        this.given.push([name, value ?? (takesValue.has(name) ? rest.shift() : '') ?? '']);
      } else if (/^-./.test(arg)) {
        const letters = [...arg.slice(1)];
        for (let letter = letters.shift(); letter; letter = letters.shift()) {
          const value = takesValue.has(letter) ? letters.splice(0).join('') || rest.shift() : '';
          this.given.push([letter, value ?? '']);
        }
      } else this.operands.push(arg);
    }
  }

  has(...names: string[]): boolean {
    return this.values(...names).length > 0;
  }

  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  values(...names: string[]): string[] {
    return this.given.filter(([name]) => names.includes(name)).map(([, value]) => value);
  }
}
