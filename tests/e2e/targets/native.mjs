import { mysql, postgres, sqlite } from '../support/engines.mjs';

export const targets = [postgres, mysql, sqlite].map((engine) => ({
  name: engine.name,
  engine,
  source: (database) => ({ url: database.url }),
  lacks: [],
}));
