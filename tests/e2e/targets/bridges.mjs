import { h2, hsqldb, jars } from '../../bridge/engines.mjs';
import { mysql, postgres, sqlite } from '../support/engines.mjs';

function login(database) {
  const { hostname, port, username, password, pathname } = new URL(database.url);
  return { hostname, port, name: pathname.slice(1), user: username, password: decodeURIComponent(password) };
}

export function odbc(driver, options = '') {
  return (database) => {
    const { hostname, port, name, user, password } = login(database);
    return { url: `odbc:Driver={${driver}};Server=${hostname};Port=${port};Database=${name};${options}`, user, password };
  };
}

export function jdbc(scheme, jar, driverClass, options = '') {
  return (database) => {
    const { hostname, port, name, user, password } = login(database);
    return { url: `jdbc:${scheme}://${hostname}:${port}/${name}${options}`, driver_path: `${jars}/${jar}`, driver_class: driverClass, user, password };
  };
}

const postgresLacks = ['parallel plans', 'invalid UTF-8'];
const sqliteLacks = ['notices', 'replaced files'];

export const targets = [
  { name: 'odbc_postgres', engine: postgres, source: odbc('PostgreSQL Unicode'), lacks: postgresLacks },
  { name: 'odbc_mysql', engine: mysql, source: odbc('MariaDB Unicode', 'SSLVERIFY=0;FORCETLS=1'), lacks: ['type names', 'computed bits'] },
  { name: 'odbc_sqlite', engine: sqlite, source: ({ file }) => ({ url: `odbc:Driver=SQLite3;Database=${file}` }), lacks: sqliteLacks },
  { name: 'jdbc_postgres', engine: postgres, source: jdbc('postgresql', 'postgresql.jar', 'org.postgresql.Driver'), lacks: postgresLacks },
  {
    name: 'jdbc_mysql',
    engine: mysql,
    source: jdbc('mariadb', 'mariadb-java-client.jar', 'org.mariadb.jdbc.Driver', '?useSsl=true&trustServerCertificate=true'),
    lacks: ['type names', 'computed bits'],
  },
  {
    name: 'jdbc_sqlite',
    engine: sqlite,
    source: ({ file }) => ({ url: `jdbc:sqlite:${file}`, driver_path: `${jars}/sqlite-jdbc.jar`, driver_class: 'org.sqlite.JDBC' }),
    lacks: sqliteLacks,
  },
  ...[h2, hsqldb].map((engine) => ({
    name: `jdbc_${engine.flavour()}`,
    engine,
    source: (database) => database.settings,
    lacks: ['changes from outside', 'CTEs that hide tables', 'sample statements'],
  })),
];
