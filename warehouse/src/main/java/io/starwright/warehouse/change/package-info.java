/** Change sets: what a load would do to each table, publishing that at once, and taking it back. */
package io.starwright.warehouse.change;
