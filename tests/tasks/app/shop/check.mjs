import { readFileSync } from 'node:fs';

const [{ price }] = JSON.parse(readFileSync(`${process.env.ROUTEBENCH_DATA}/db.json`, 'utf8')).prices;
console.log(price === 42.5 ? 'pass' : `fail: expected 42.5, found ${price}`);
