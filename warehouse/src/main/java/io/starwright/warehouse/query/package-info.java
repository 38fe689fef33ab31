/** Answers users' queries, from aggregates where those give the same result. */
package io.starwright.warehouse.query;
