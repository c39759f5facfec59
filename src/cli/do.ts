import { Command } from 'commander';

export const doCommand: Command = new Command('do');
