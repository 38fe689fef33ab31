/**
 * Writing and running SQL. {@link io.starwright.warehouse.sql.DuckDb} holds what only DuckDB
 * understands.
 */
package io.starwright.warehouse.sql;
