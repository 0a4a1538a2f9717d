import { mysql } from '../support/engines.mjs';

export const throughConnector = (url) => url.replace(/^mysql:/, 'mysql+cppconn:');

export const targets = [{ name: 'cppconn', engine: mysql, source: (database) => ({ url: throughConnector(database.url) }), lacks: ['computed bits'] }];
