/** A warehouse of Iceberg tables that Trino works on, with its ledger in PostgreSQL. */
@NullMarked
package io.starwright.warehouse.trino;

import org.jspecify.annotations.NullMarked;
