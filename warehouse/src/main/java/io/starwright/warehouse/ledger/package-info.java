/** The {@code etl} schema: the record of loads, files, definitions and what needs attention. */
package io.starwright.warehouse.ledger;
