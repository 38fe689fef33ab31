/** How large the star and its sources are, and how fast they grow, by the loads so far. */
package io.starwright.warehouse.sizing;
