import { Flags } from '@oclif/core';
import { actionCommand, type Given } from '../../cli/action-command.js';
import type { Values } from '../../cli/base-command.js';

const helpValue = 'X,Y';

/** `--from` and `--to` are positions, while the arguments of those names are targets. */
export default class Drag extends actionCommand('drag', {
  omit: ['start', 'end'],
  flags: {
    from: Flags.string({ description: "Press here, in pixels from FROM's top left corner", helpValue }),
    via: Flags.string({
      description: 'Pass through this position in FROM',
      helpValue,
      multiple: true,
      multipleNonGreedy: true,
    }),
    to: Flags.string({ description: 'Release at this position in TO, or else in FROM', helpValue }),
    by: Flags.string({ description: 'Release this far from the press', helpValue: 'DX,DY' }),
  },
  examples: ['e4 e9', 'e4 --by 120,0', 'canvas --from 20,30 --via 150,10 --to 200,120 --modifiers Shift'],
}) {
  protected override async given(): Promise<Given> {
    const { args, flags } = await this.parse();
    return { ...flags, from: args.from, to: args.to, start: flags.from, end: flags.to };
  }

  protected override fields(given: Given): Values {
    return { ...super.fields(given), start: given.start, end: given.end };
  }
}
