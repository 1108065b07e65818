import type { Interfaces } from '@oclif/core';
import { examplesOf } from '../../cli/base-command.js';
import { varyFlag } from '../../cli/browser-command.js';
import { toolFlags } from '../../cli/page-command.js';
import Screenshot from '../browser/screenshot.js';

const { format, 'full-page': fullPage } = Screenshot.flags as Record<
  'format' | 'full-page',
  Interfaces.FlagInput[string]
>;

export default class ToolScreenshot extends Screenshot {
  static override examples = examplesOf('', '--output shot.png --full-page', '--output shot.jpg --format jpeg');
  static override flags: Interfaces.FlagInput = {
    ...Screenshot.flags,
    ...toolFlags,
    format: varyFlag(format, { char: 'f' }),
    'full-page': varyFlag(fullPage, { char: undefined }),
  };
}
