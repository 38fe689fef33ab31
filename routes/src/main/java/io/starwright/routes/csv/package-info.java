/** Delimited text as people save it, made into rows that DuckDB can read in bulk. */
package io.starwright.routes.csv;
