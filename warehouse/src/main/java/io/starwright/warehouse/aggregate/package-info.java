/** Aggregates: stored summaries of a fact's star. */
package io.starwright.warehouse.aggregate;
