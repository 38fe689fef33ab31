/** Measures what source tables hold, in a DuckDB of its own that knows nothing of the warehouse. */
package io.starwright.warehouse.profile;
