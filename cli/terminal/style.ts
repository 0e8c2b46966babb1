import { styleText } from 'node:util';

export type Paint = (text: string) => string;

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
const COLOURED = FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY && !NO_COLOR && TERM !== 'dumb';

function paint(format: Parameters<typeof styleText>[0]): Paint {
  return COLOURED ? (text) => text && styleText(format, text, { validateStream: false }) : plain;
}

export function plain(text: string): string {
  return text;
}

// These colour on a terminal only. Make users' text harmless first.
export const bold = paint('bold');
export const dim = paint('dim');
export const red = paint('red');
export const green = paint('green');
export const yellow = paint('yellow');
export const cyan = paint('cyan');
export const magenta = paint('magenta');
