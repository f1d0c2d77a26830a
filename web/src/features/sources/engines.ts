import type { SqlSourceFragment } from "./api.gen";

export type Engine = SqlSourceFragment["engine"];

type Facts = { label: string; port: number; readOnlyLogin: (database: string, user: string) => string };

export const ENGINES: Record<Engine, Facts> = {
  POSTGRES: {
    label: "PostgreSQL",
    port: 5432,
    readOnlyLogin: (database, user) =>
      `CREATE ROLE ${user} LOGIN PASSWORD '…';\nGRANT CONNECT ON DATABASE ${database} TO ${user};\n` +
      `GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${user};`,
  },
  MYSQL: {
    label: "MySQL / MariaDB",
    port: 3306,
    readOnlyLogin: (database, user) =>
      `CREATE USER ${user} IDENTIFIED BY '…';\nGRANT SELECT ON ${database}.* TO ${user};`,
  },
  MSSQL: {
    label: "SQL Server",
    port: 1433,
    readOnlyLogin: (database, user) =>
      `CREATE LOGIN ${user} WITH PASSWORD = '…';\nUSE ${database};\nCREATE USER ${user} FOR LOGIN ${user};\n` +
      `ALTER ROLE db_datareader ADD MEMBER ${user};`,
  },
};
