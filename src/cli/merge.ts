import { Command } from 'commander';

export const mergeCommand: Command = new Command('merge');
