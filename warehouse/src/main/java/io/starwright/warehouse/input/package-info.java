/**
 * From text in files to typed rows. This always runs in the embedded DuckDB, and uses its SQL
 * freely.
 */
package io.starwright.warehouse.input;
