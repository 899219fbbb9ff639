"""The files that describe tables."""

from groundplan.extractors.protocol import Registration

SQL = "sql"

REGISTRATIONS = (Registration(SQL, 2, "contracts.tables.sql_files:SQL_FILES", ("*.sql", "*.ddl")),)
