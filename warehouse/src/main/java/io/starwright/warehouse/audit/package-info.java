/** Looks at, and erases, what the warehouse knows of one member or fact. */
package io.starwright.warehouse.audit;
