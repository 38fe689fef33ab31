/**
 * PostgreSQL as the warehouse: where each statement runs, how rows travel, and how tables change
 * under readers.
 */
package io.starwright.warehouse.postgres;
