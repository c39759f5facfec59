// Only the library's guards ask what an element is for, so that code is a bundle of its own, loaded on first use.
import { shareClosedRoots } from '../flat-tree.js';
import type { ObserverApi } from '../observer.entry.js';
import { shareListening } from '../registry.js';
import { intentOf } from './element-intent.js';

/** The script is wrapped in a function that is given the observer's bundle in the same document. */
declare const observer: ObserverApi;

// Each bundle has its own copy of a module, and only the observer's is told of these by the browser.
shareClosedRoots(observer.closedRoots);
shareListening(observer.listening);
observer.addInputFunctions({ intentOf });
