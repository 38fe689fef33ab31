/** A warehouse of Iceberg tables that Trino works on, with its ledger in PostgreSQL. */
package io.starwright.warehouse.trino;
